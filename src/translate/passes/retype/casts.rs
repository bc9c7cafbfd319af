//! Converts a value to a type that differs from its own only in pointees.
//!
//! A cast stands right after the value's definition, where it dominates every use, so one for
//! each value and type is enough.

use super::instructions::BodyRewriter;
use super::placement::Place;
use crate::translate::model::{Access, CastOp, InstId, Op, TypeId, Value};

/// An aggregate with more members to convert than this goes through memory instead.
const MAX_REBUILT_MEMBERS: usize = 64;

impl BodyRewriter<'_, '_> {
    #[inline]
    pub fn convert(&mut self, value: Value, wanted: TypeId) -> Value {
        if value.is_constant() {
            self.rewriter.constant_as(value, wanted)
        } else if self.type_of(value) == wanted {
            value
        } else {
            self.convert_local(value, wanted)
        }
    }

    fn convert_local(&mut self, value: Value, wanted: TypeId) -> Value {
        let place = match value.as_inst() {
            None => Place::Entry,
            Some(inst) if inst != self.user && self.cramped.contains(&inst) => {
                Place::Before(self.user)
            }
            Some(inst) => Place::After(inst),
        };
        // Two edges from one block must bring a phi the same value, so even these are shared.
        let site = matches!(place, Place::Before(_)).then_some(self.user);
        if let Some(&cast) = self.casts.get(&(value, wanted, site)) {
            return cast;
        }
        let cast = if self.rewriter.module.types.is_aggregate(wanted) {
            self.convert_aggregate(place, value, wanted)
        } else {
            self.cast_pointer(place, value, wanted)
        };
        self.casts.insert((value, wanted, site), cast);
        cast
    }

    fn add(&mut self, place: Place, op: Op, ty: TypeId, operands: &[Value]) -> InstId {
        let inst = self.body.create(op, ty, operands);
        if let Place::Before(neighbour) | Place::After(neighbour) = place {
            self.body.copy_location(inst, neighbour);
        }
        self.additions.push((place, inst));
        inst
    }

    fn cast_pointer(&mut self, place: Place, value: Value, wanted: TypeId) -> Value {
        let ty = self.type_of(value);
        let source = self.rewriter.pointee(ty);
        if self.rewriter.module.types.is_pointer(ty)
            && self.rewriter.find_leading_path(source, self.rewriter.pointee(wanted))
        {
            let gep = self.add(place, Op::Gep { source }, wanted, &[]);
            self.follow_path(gep, value, source);
            return gep.into();
        }
        self.add(place, Op::Cast(CastOp::BitCast), wanted, &[value]).into()
    }

    /// No instruction casts an aggregate, so it is rebuilt member by member.
    fn convert_aggregate(&mut self, place: Place, value: Value, wanted: TypeId) -> Value {
        let Some(members) = self.members_to_copy(self.type_of(value), wanted) else {
            return self.convert_in_memory(place, value, wanted);
        };
        let mut rebuilt = self.rewriter.module.undef(wanted);
        for (path, from, to) in members {
            let path = self.body.indices.push(&path);
            let mut member = self.add(place, Op::ExtractValue(path), from, &[value]).into();
            if from != to {
                member = self.cast_pointer(place, member, to);
            }
            rebuilt = self.add(place, Op::InsertValue(path), wanted, &[rebuilt, member]).into();
        }
        rebuilt
    }

    /// The path to each member that can be copied or cast whole, with its old and new type.
    fn members_to_copy(&self, from: TypeId, to: TypeId) -> Option<Vec<(Vec<u32>, TypeId, TypeId)>> {
        let types = &self.rewriter.module.types;
        let (mut members, mut waiting) = (Vec::new(), vec![(Vec::new(), from, to)]);
        let mut budget = MAX_REBUILT_MEMBERS;
        while let Some((path, from, to)) = waiting.pop() {
            if from == to || !types.is_aggregate(from) {
                members.push((path, from, to));
                continue;
            }
            for index in (0..types.member_count(from)?).rev() {
                budget = budget.checked_sub(1)?;
                let path = [&path[..], &[index as u32]].concat();
                waiting.push((path, types.member(from, index)?, types.member(to, index)?));
            }
        }
        Some(members)
    }

    fn convert_in_memory(&mut self, place: Place, value: Value, wanted: TypeId) -> Value {
        let (allocated, rewriter) = (self.type_of(value), &mut *self.rewriter);
        let layout = &rewriter.geometry.layout;
        let align = Some(layout.align(&rewriter.module.types, allocated));
        let stack = rewriter.module.types.opaque_pointer(layout.alloca_address_space);
        rewriter.plan.facts.update(&mut rewriter.module.types);
        let (written, read) = (rewriter.repoint(stack, allocated), rewriter.repoint(stack, wanted));
        let one = rewriter.module.int(TypeId::I32, 1);
        let alloca = Op::Alloca { allocated, align, inalloca: false, swifterror: false };
        let memory = self.add(Place::Stack, alloca, written, &[one]).into();
        self.add(place, Op::Store(Access::plain(align)), TypeId::VOID, &[memory, value]);
        let address = self.cast_pointer(place, memory, read);
        self.add(place, Op::Load(Access::plain(align)), wanted, &[address]).into()
    }
}
