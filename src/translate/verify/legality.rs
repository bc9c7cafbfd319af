//! Whether the dialect has what the module holds. Lowering sees to that, so a failure here is a
//! fault of the translator. The checks do nothing unless the verifier has a dialect.

use super::{Verifier, require};
use crate::Pointers;
use crate::error::Result;
use crate::translate::catalog::{AttrPlaces, Releases, conventions};
use crate::translate::dialect::{
    Capability, Dialect, Row, Syntax, expression_releases, lacking_flags, rmw_releases,
};
use crate::translate::model::{
    Attribute, Call, CastOp, ConstKind, DebugKind, DebugRecord, Flags, FunctionType, Global,
    GlobalKind, InRange, Inst, Op, Tail, Type, TypeId, UnnamedAddr, has_signature,
};

impl Verifier<'_> {
    #[inline]
    pub(super) fn legal(&self, row: impl Row) -> Result<()> {
        require!(
            self.dialect.is_none_or(|dialect| dialect.has(row)),
            "the dialect lacks {}",
            row.description()
        );
        Ok(())
    }

    /// For what a newer reader takes in its old form. A producer that is no newer than the dialect
    /// may be ahead of the tables, and then is trusted.
    #[inline]
    pub(super) fn legal_in(&self, releases: Releases, what: &str) -> Result<()> {
        let lacks = |dialect: Dialect| dialect.release() < releases.first.min(self.module.source());
        require!(!self.dialect.is_some_and(lacks), "the dialect lacks `{what}`");
        Ok(())
    }

    pub(super) fn legal_type(&self, id: TypeId) -> Result<()> {
        let ty = &self.module.types[id];
        if let Type::Pointer { pointee, .. } = ty {
            let is_typed = self.module.pointers == Pointers::Typed;
            require!(pointee.is_some() == is_typed, "there are both typed and opaque pointers");
        }
        Capability::of_type(ty).map_or(Ok(()), |needed| self.legal(needed))
    }

    pub(super) fn legal_symbol(&self, global: &Global) -> Result<()> {
        if self.dialect.is_none() {
            return Ok(());
        }
        let function = global.as_function();
        let variable = global.as_variable();
        let uses = [
            (global.comdat.is_some(), Capability::Comdat),
            (global.dso_local, Capability::DsoLocal),
            (global.partition.is_some(), Capability::Partitions),
            (global.unnamed_addr == UnnamedAddr::Local, Capability::LocalUnnamedAddr),
            (matches!(global.kind, GlobalKind::IFunc { .. }), Capability::IFunc),
            (
                function.is_some_and(|it| it.preferred_align.is_some()),
                Capability::PreferredAlignment,
            ),
            (variable.is_some_and(|it| it.sanitizer != 0), Capability::SanitizerFlags),
            (variable.is_some_and(|it| it.code_model.is_some()), Capability::VariableCodeModel),
        ];
        for (_, needed) in uses.into_iter().filter(|(used, _)| *used) {
            self.legal(needed)?;
        }
        function.map_or(Ok(()), |function| self.legal_convention(function.convention))
    }

    pub(super) fn legal_constant(&self, kind: ConstKind) -> Result<()> {
        let Some(dialect) = self.dialect else { return Ok(()) };
        match kind {
            ConstKind::Poison => self.legal(Capability::Poison),
            ConstKind::NoCfi => self.legal(Capability::NoCfi),
            ConstKind::DsoLocalEquivalent => self.legal(Capability::DsoLocalEquivalent),
            ConstKind::PtrAuth => self.legal(Capability::PtrAuthConstant),
            ConstKind::Expr { op, in_range, .. } => {
                require!(
                    expression_releases(op).contains(dialect.release()),
                    "the dialect lacks the constant expression `{}`",
                    op.name()
                );
                match (op, in_range) {
                    (Op::Cast(CastOp::AddrSpaceCast), _) => {
                        self.legal(Capability::AddrSpaceCastInInitializer)
                    }
                    (Op::Cast(CastOp::PtrToAddr), _) => self.legal(Capability::PtrToAddr),
                    (_, Some(InRange::Index(_))) => self.legal(Capability::InRangeIndex),
                    (_, Some(InRange::Bytes { .. })) => self.legal(Capability::InRangeBytes),
                    _ => Ok(()),
                }
            }
            _ => Ok(()),
        }
    }

    #[inline]
    pub(super) fn legal_flags(&self, op: Op, ty: TypeId, flags: Flags) -> Result<()> {
        if let Some(dialect) = self.dialect {
            let lacking = lacking_flags(&self.module.types, dialect.release(), op, ty, flags);
            require!(!flags.intersects(lacking), "the dialect lacks one of its flags");
        }
        Ok(())
    }

    pub(super) fn legal_operation(&self, inst: &Inst) -> Result<()> {
        let Some(dialect) = self.dialect else { return Ok(()) };
        let types = &self.module.types;
        match inst.op {
            Op::FNeg => self.legal(Capability::FNeg),
            Op::Freeze => self.legal(Capability::Freeze),
            Op::Cast(CastOp::AddrSpaceCast) => self.legal(Capability::AddrSpaceCast),
            Op::Cast(CastOp::PtrToAddr) => self.legal(Capability::PtrToAddr),
            Op::CatchPad | Op::CleanupPad | Op::CatchSwitch { .. } => {
                self.legal(Capability::FuncletPads)
            }
            Op::CmpXchg { .. } if types.is_aggregate(inst.ty) => self.legal(Syntax::CmpXchgPair),
            Op::AtomicRmw { op, .. } => {
                require!(
                    rmw_releases(types, op, inst.ty).contains(dialect.release()),
                    "the dialect lacks this `atomicrmw {}`",
                    op.name()
                );
                Ok(())
            }
            _ => Ok(()),
        }
    }

    #[inline]
    pub(super) fn legal_call(&self, op: &Op, call: &Call) -> Result<()> {
        if let Op::CallBr(_) = op {
            self.legal(Capability::CallBr)?;
        }
        match call.tail {
            Tail::Must => self.legal(Capability::MustTail)?,
            Tail::Never => self.legal(Capability::NoTail)?,
            Tail::None | Tail::May => {}
        }
        self.legal_convention(call.convention)
    }

    #[inline]
    fn legal_convention(&self, number: u16) -> Result<()> {
        conventions::find(number).map_or(Ok(()), |known| self.legal_in(known.releases, known.name))
    }

    pub(super) fn legal_attribute(&self, attribute: &Attribute, place: AttrPlaces) -> Result<()> {
        match attribute.kind() {
            Some(kind) => self.legal_in(kind.releases(place), kind.name()),
            None => self.legal(Capability::StringAttributes),
        }
    }

    /// Of one that is called.
    pub(super) fn legal_intrinsic(&self, global: &Global, signature: &FunctionType) -> Result<()> {
        let Some(dialect) = self.dialect else { return Ok(()) };
        let profile = dialect.profile();
        let is_legal = match (profile.own_name(global.name()), global.intrinsic()) {
            _ if global.is_vendors => true,
            // Its passes also call some that its list leaves out, for what only they can express.
            (Some(_), _) => true,
            (None, Some(intrinsic)) => {
                profile.compiles(intrinsic)
                    && has_signature(&self.module.types, intrinsic, signature, dialect.release())
            }
            // These were plain functions with a reserved name before they became intrinsics.
            (None, None) => global.name().starts_with(b"llvm.arc.annotation."),
        };
        require!(
            is_legal,
            "the dialect lacks {} with the type `{}`",
            global.display_name(),
            self.module.types.display(global.value_type)
        );
        Ok(())
    }

    #[inline]
    pub(super) fn legal_record(&self, record: &DebugRecord) -> Result<()> {
        if record.arg_list {
            self.legal(Capability::DebugArgumentLists)?;
        }
        match record.kind {
            DebugKind::Value | DebugKind::Declare => self.legal(Capability::DebugInfo),
            DebugKind::Label => self.legal(Capability::DebugLabels),
            DebugKind::Assign { .. } => self.legal(Capability::AssignmentTracking),
            DebugKind::DeclareValue => self.legal(Capability::DeclareValueRecords),
        }
    }
}
