//! Debug locations, debug records, and the calls of `llvm.dbg.*` that become debug records.

use super::fields::{Fields, damaged};
use super::function::FunctionReader;
use super::metadata::Numbered;
use crate::error::Result;
use crate::translate::bitcode::records::codes::function as code;
use crate::translate::catalog::{LossClass, NodeKind};
use crate::translate::model::{
    DebugKind, DebugRecord, Flags, Global, Location, LocationId, MdId, Op, TypeId,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Intrinsic {
    Value,
    Declare,
    /// `llvm.dbg.addr` of LLVM 6 to 16: the value behind a pointer.
    Addr,
    Assign,
    Label,
}

impl Intrinsic {
    pub fn of(global: &Global) -> Option<Self> {
        global.as_function().filter(|function| function.body.is_none())?;
        Some(match global.name().strip_prefix(b"llvm.dbg.")? {
            b"value" => Self::Value,
            b"declare" => Self::Declare,
            b"addr" => Self::Addr,
            b"assign" => Self::Assign,
            b"label" => Self::Label,
            _ => return None,
        })
    }
}

/// A column that does not fit is no column, as in LLVM.
fn column(number: u64) -> u16 {
    number.try_into().unwrap_or(0)
}

impl FunctionReader<'_, '_> {
    #[inline(always)]
    pub fn read_location(&mut self, mut fields: Fields) -> Result<()> {
        let (line, column) = (fields.next()? as u32, column(fields.next()?));
        let node =
            |number: u64| number.checked_sub(1).map(|number| self.reader.node(number)).transpose();
        let (scope, inlined_at) = (node(fields.next()?)?, node(fields.next()?)?);
        let (implicit, atom_group, atom_rank) =
            (fields.or_zero() != 0, fields.or_zero() as u32, fields.or_zero() as u8);
        // Zig writes a location with no scope for none.
        self.last_location = scope.map(|scope| {
            self.body.locations.push(Location {
                line,
                column,
                implicit,
                scope,
                inlined_at,
                atom_group,
                atom_rank,
            })
        });
        self.locate_last()
    }

    #[inline]
    pub fn locate_last(&mut self) -> Result<()> {
        let inst = *self
            .scratch
            .numbered
            .last()
            .ok_or_else(|| damaged("a debug location comes before any instruction"))?;
        if self.scratch.order.is_empty() {
            return Err(damaged("a debug location comes after the function's names"));
        }
        self.body.inst_locations.set(inst, self.last_location);
        Ok(())
    }

    /// `None` for a node of another kind.
    fn location_of_node(&mut self, number: u64) -> Result<Option<LocationId>> {
        let node = self.reader.node(number)?;
        if self.reader.module.metadata.kind_of(node) != Some(NodeKind::Location) {
            return Ok(None);
        }
        let location = Location::of_slots(self.reader.module.metadata.slots(node));
        let location = location.ok_or_else(|| damaged("a location has no scope"))?;
        Ok(Some(self.body.locations.push(location)))
    }

    /// A record follows the instruction that it stands before.
    pub fn read_debug_record(&mut self, code: u32, mut fields: Fields) -> Result<()> {
        let start = self.body.operand_pool.len();
        let location = self.location_of_node(fields.next()?)?;
        let variable = fields.next()?;
        let op = if code == code::DEBUG_LABEL {
            self.make_label(variable)?
        } else {
            let expression = fields.next()?;
            let arg_list = match code {
                code::DEBUG_SIMPLE_VALUE => self.push_typed(&mut fields).map(|_| false)?,
                _ => self.push_variable_location(fields.next()?)?,
            };
            let kind = match code {
                code::DEBUG_DECLARE => DebugKind::Declare,
                code::DEBUG_DECLARE_VALUE => DebugKind::DeclareValue,
                code::DEBUG_ASSIGN => {
                    self.read_assignment(fields.next()?, fields.next()?, fields.next()?)?
                }
                _ => DebugKind::Value,
            };
            self.make_record(kind, variable, self.reader.node(expression)?, arg_list)?
        };
        let inst = self.create(op, Flags::NONE, TypeId::VOID, start);
        self.body.inst_locations.set(inst, location);
        let Some(place) = self.scratch.order.last_mut() else {
            return Err(damaged("a debug record comes before any instruction"));
        };
        if self.body[*place].op == Op::Phi {
            // Nothing can stand there, and to LLVM that is a fault of the debug info only.
            self.reader.report.add(LossClass::DebugInfo, "debug record before a `phi`", 1);
        } else if location.is_none() && code == code::DEBUG_LABEL {
            // LLVM lets that pass, though only for a label.
            self.reader.report.add(LossClass::DebugInfo, "debug record with no location", 1);
        } else {
            let described = std::mem::replace(place, inst);
            self.scratch.order.push(described);
            if self.body[described].op.is_terminator()
                && let Some(end) = self.scratch.block_ends.last_mut()
            {
                *end += 1;
            }
        }

        fields.finish()
    }

    /// Reads a call from its function type on, if it is of a debug intrinsic.
    #[inline]
    pub fn read_debug_intrinsic(&mut self, fields: &mut Fields) -> Result<Option<Op>> {
        let tables = &self.reader.tables;
        if tables.debug_intrinsics.is_empty() {
            return Ok(None);
        }
        let callee = fields
            .0
            .get(1)
            .and_then(|&distance| tables.values.get(self.absolute(distance) as usize));
        let Some(&intrinsic) =
            callee.and_then(|callee| tables.debug_intrinsics.get(&callee.value.as_global()?))
        else {
            return Ok(None);
        };
        fields.take(2)?;
        let mut numbers = [0; 6];
        let numbers = numbers.get_mut(..fields.0.len()).unwrap_or_default();
        numbers
            .iter_mut()
            .zip(fields.rest())
            .for_each(|(number, &distance)| *number = self.absolute(distance).into());
        self.debug_call(intrinsic, numbers).map(Some)
    }

    fn debug_call(&mut self, intrinsic: Intrinsic, arguments: &[u64]) -> Result<Op> {
        let (location, variable, expression, assignment) = match (intrinsic, arguments) {
            (Intrinsic::Label, &[label]) => return self.make_label(label),
            (
                Intrinsic::Assign,
                &[location, variable, expression, id, address, address_expression],
            ) => (location, variable, expression, Some((id, address_expression, address))),
            // Up to LLVM 5 an offset, which front ends left at zero, followed the location.
            (Intrinsic::Value, &[location, _, variable, expression])
            | (
                Intrinsic::Value | Intrinsic::Declare | Intrinsic::Addr,
                &[location, variable, expression],
            ) => (location, variable, expression, None),
            _ => return Err(damaged("a debug intrinsic has the wrong number of arguments")),
        };
        let arg_list = self.push_variable_location(location)?;
        let mut expression = self.reader.node(expression)?;
        if intrinsic == Intrinsic::Addr
            && self.reader.module.metadata.kind_of(expression) == Some(NodeKind::Expression)
        {
            expression = self.dereferenced(expression)?;
        }
        let kind = match assignment {
            Some((id, address_expression, address)) => {
                self.read_assignment(id, address_expression, address)?
            }
            None if intrinsic == Intrinsic::Declare => DebugKind::Declare,
            None => DebugKind::Value,
        };
        self.make_record(kind, variable, expression, arg_list)
    }

    fn dereferenced(&mut self, expression: MdId) -> Result<MdId> {
        let metadata = &mut self.reader.module.metadata;
        self.reader.allowance.spend(metadata.slots(expression).len())?;
        let node = metadata.make_dereferenced(expression);
        Ok(metadata.add(node))
    }

    fn read_assignment(
        &mut self,
        id: u64,
        address_expression: u64,
        address: u64,
    ) -> Result<DebugKind> {
        self.push_debug_operand(address)?;
        Ok(DebugKind::Assign {
            id: self.reader.node(id)?,
            address_expression: self.reader.node(address_expression)?,
        })
    }

    fn make_label(&mut self, label: u64) -> Result<Op> {
        let variable = self.reader.node(label)?;
        Ok(Op::Debug(self.body.debug_records.push(DebugRecord {
            kind: DebugKind::Label,
            variable,
            expression: None,
            arg_list: false,
        })))
    }

    fn make_record(
        &mut self,
        kind: DebugKind,
        variable: u64,
        expression: MdId,
        arg_list: bool,
    ) -> Result<Op> {
        let variable = self.reader.node(variable)?;
        Ok(Op::Debug(self.body.debug_records.push(DebugRecord {
            kind,
            variable,
            expression: Some(expression),
            arg_list,
        })))
    }

    /// Says whether the location is a list.
    fn push_variable_location(&mut self, number: u64) -> Result<bool> {
        let Numbered::List(members) = self.reader.tables.metadata.get(number)? else {
            return self.push_debug_operand(number).map(|()| false);
        };
        self.reader.allowance.spend(members.len as usize)?;
        members.range().try_for_each(|at| {
            self.push_debug_operand(self.reader.tables.metadata.list_members[at])
        })?;
        Ok(true)
    }

    fn push_debug_operand(&mut self, number: u64) -> Result<()> {
        match self.reader.tables.metadata.get(number)? {
            Numbered::Local(number) => _ = self.push_numbered(number),
            Numbered::Item(id) => {
                self.push_unnumbered(self.reader.module.metadata.as_value(id).unwrap_or(id.into()))
            }
            _ => return Err(damaged("a `DIArgList` stands where a value should")),
        }
        Ok(())
    }
}
