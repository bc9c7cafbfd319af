//! Globals, and the constants that they and instructions use.

use super::attributes::User;
use super::{Verifier, require, typing};
use crate::error::{Result, fail};
use crate::translate::catalog::{AttrKind, conventions, releases};
use crate::translate::model::{
    AttrSlot, CastOp, ConstKind, DllStorage, Function, Global, GlobalId, GlobalKind, Linkage,
    Module, Op, Type, TypeId, UnnamedAddr, Value, Variable, Visibility,
};

impl Verifier<'_> {
    pub(super) fn symbol(&mut self, id: GlobalId, global: &Global) -> Result<()> {
        self.ty(global.ty)?;
        self.ty(global.value_type)?;
        let pointee = self.module.types.pointee(global.ty);
        require!(
            pointee.is_none_or(|pointee| pointee == global.value_type),
            "its address has another pointee"
        );
        self.linkage(global)?;
        for operand in global.operands() {
            self.constant(operand)?;
        }
        match &global.kind {
            GlobalKind::Variable(variable) => self.variable(global, variable)?,
            GlobalKind::Function(function) => self.function_header(global, function)?,
            &GlobalKind::Alias { aliasee } => self.alias(id, aliasee)?,
            &GlobalKind::IFunc { resolver } => self.ifunc(resolver)?,
        }
        self.legal_symbol(global)?;
        self.debug_attachments(id, global);
        Ok(())
    }

    fn linkage(&self, global: &Global) -> Result<()> {
        let linkage = global.linkage;
        let is_external = matches!(linkage, Linkage::External | Linkage::ExternWeak);
        let is_elsewhere = global.is_declaration() || linkage == Linkage::AvailableExternally;
        require!(
            is_external || !global.is_declaration(),
            "a declaration cannot be `{}`",
            linkage.name()
        );
        require!(global.comdat.is_none() || !is_elsewhere, "a declaration cannot be in a comdat");
        if linkage == Linkage::Appending {
            let is_array = matches!(self.module.types[global.value_type], Type::Array { .. });
            require!(
                is_array && global.as_variable().is_some(),
                "only an array can be `appending`"
            );
        }
        require!(
            linkage != Linkage::Common || global.as_variable().is_some(),
            "only a variable can be `common`"
        );
        require!(
            global.dll_storage != DllStorage::Import || is_elsewhere,
            "a definition cannot be `dllimport`"
        );
        if self.holds(releases!(16)) {
            let conflicts = match global.dll_storage {
                DllStorage::Default => false,
                DllStorage::Import => global.visibility != Visibility::Default,
                DllStorage::Export => global.visibility == Visibility::Hidden,
            };
            require!(
                !conflicts,
                "it cannot be `{}` and `{}`",
                global.visibility.name(),
                global.dll_storage.name()
            );
        }
        Ok(())
    }

    fn variable(&self, global: &Global, variable: &Variable) -> Result<()> {
        let module = self.module;
        let scales = matches!(module.types.shape(global.value_type), Some((_, true)));
        require!(!scales, "a variable cannot be a scalable vector");
        let Some(initializer) = variable.initializer else { return Ok(()) };
        require!(
            module.type_of_constant(initializer) == global.value_type,
            "its value does not have its type"
        );
        if global.linkage == Linkage::Common {
            require!(is_zero(module, initializer), "a `common` variable must start as zero");
            require!(
                !variable.constant && global.comdat.is_none(),
                "a `common` variable cannot be constant or in a comdat"
            );
        }
        let is_used_list = matches!(global.name(), b"llvm.used" | b"llvm.compiler.used");
        if !is_used_list && !matches!(global.name(), b"llvm.global_ctors" | b"llvm.global_dtors") {
            return Ok(());
        }
        require!(global.linkage == Linkage::Appending, "it must be `appending`");
        let element = module.types.member(global.value_type, 0).unwrap_or(TypeId::VOID);
        if is_used_list {
            require!(module.types.is_pointer(element), "it must be a list of pointers");
            for &member in
                initializer.as_const().map_or(&[][..], |list| module.constants.operands(list))
            {
                let member = without_bitcasts(module, member);
                let is_expression =
                    matches!(module.constants.kind_of(member), Some(ConstKind::Expr { .. }));
                let is_named =
                    member.as_global().is_some_and(|id| !module.globals[id].name().is_empty());
                require!(is_named || is_expression, "it can only list globals that have names");
            }
        } else {
            let fields = module.types.as_struct(element).map_or(&[][..], |entry| &entry.fields);
            let fits = matches!(fields, [TypeId::I32, pointers @ ..] if matches!(pointers.len(), 1 | 2) && pointers.iter().all(|&ty| module.types.is_pointer(ty)));
            require!(fits, "each entry must have a priority, a function and perhaps a global");
        }
        Ok(())
    }

    fn function_header(&mut self, global: &Global, function: &Function) -> Result<()> {
        let types = &self.module.types;
        let Some(signature) = types.as_function(global.value_type) else {
            fail!(Parse, "it has no function type")
        };
        if global.is_intrinsic() {
            require!(function.body.is_none(), "a name that starts with `llvm.` cannot be defined");
        } else {
            let mut parts = types[global.value_type].parts();
            require!(
                !parts.any(|ty| ty == TypeId::METADATA || ty == TypeId::TOKEN),
                "only an intrinsic can take or give `metadata` or `token`"
            );
        }
        require!(
            function.body.is_some() || function.personality.is_none(),
            "a declaration cannot have a personality"
        );
        if let Some(known) = conventions::find(function.convention) {
            let name = known.name;
            require!(
                !signature.variadic || !conventions::FIXED_ARITY.contains(&function.convention),
                "a `{name}` function cannot be variadic"
            );
            require!(
                signature.result == TypeId::VOID
                    || !conventions::WITHOUT_RESULT.contains(&function.convention),
                "a `{name}` function cannot give a result"
            );
        }
        // A reader gives an intrinsic its own attributes.
        if global.intrinsic().is_none() {
            let user = if global.is_intrinsic() { User::Intrinsic } else { User::Function };
            self.attributes(function.attributes, global.value_type, &signature.params, user)?;
        }
        let jumps = self
            .module
            .attributes
            .find(function.attributes, AttrSlot::Function, AttrKind::JumpTable)
            .is_some();
        require!(
            !jumps || global.unnamed_addr == UnnamedAddr::Global,
            "`jumptable` needs `unnamed_addr`"
        );
        Ok(())
    }

    fn alias(&self, id: GlobalId, aliasee: Value) -> Result<()> {
        /// A longer chain of aliases is not followed to its end.
        const MOST_STEPS: usize = 256;
        let module = self.module;
        let alias = &module.globals[id];
        require!(module.type_of_constant(aliasee) == alias.ty, "its value does not have its type");
        require!(alias.linkage != Linkage::ExternWeak, "an alias cannot be `extern_weak`");
        let address = without_bitcasts(module, aliasee);
        let is_address =
            matches!(module.constants.kind_of(address), None | Some(ConstKind::Expr { .. }));
        require!(is_address, "an alias must be of a global or an expression");
        let mut waiting = vec![aliasee];
        for _ in 0..MOST_STEPS {
            let Some(value) = waiting.pop() else { break };
            let Some(target) = value.as_global() else {
                waiting.extend(
                    value
                        .as_const()
                        .map_or(&[][..], |id| module.constants.operands(id))
                        .iter()
                        .take(MOST_STEPS),
                );
                continue;
            };
            require!(target != id, "the alias stands for itself");
            let target = &module.globals[target];
            let is_elsewhere =
                target.is_declaration() || target.linkage == Linkage::AvailableExternally;
            require!(
                !is_elsewhere || alias.linkage == Linkage::AvailableExternally,
                "an alias must be of a definition"
            );
            if let GlobalKind::Alias { aliasee } = target.kind {
                require!(
                    !matches!(target.linkage, Linkage::Weak | Linkage::LinkOnce),
                    "an alias cannot be of one that may be replaced"
                );
                waiting.push(aliasee);
            }
        }
        Ok(())
    }

    fn ifunc(&self, resolver: Value) -> Result<()> {
        let module = self.module;
        require!(
            module.types.is_pointer(module.type_of_constant(resolver)),
            "its resolver is no pointer"
        );
        if let Some(resolver) =
            module.global_under_casts(resolver).filter(|_| self.holds(releases!(16)))
        {
            let resolver = &module.globals[resolver];
            let result = module.types.as_function(resolver.value_type).map(|ty| ty.result);
            require!(
                !resolver.is_declaration() && result.is_some_and(|ty| module.types.is_pointer(ty)),
                "its resolver must be a defined function that gives a pointer"
            );
        }
        Ok(())
    }

    /// Checks a constant or a global that is used as a value, and gives its type.
    #[inline]
    pub(super) fn constant(&mut self, value: Value) -> Result<TypeId> {
        match self.known_constant(value) {
            Some(ty) => Ok(ty),
            None => self.new_constant(value),
        }
    }

    /// The type of a constant or global that has been checked and may stand anywhere.
    #[inline]
    pub(super) fn known_constant(&self, value: Value) -> Option<TypeId> {
        match value.as_const() {
            Some(id) => self.constants[id.index()],
            None => self.globals[value.as_global()?.index()],
        }
    }

    /// The limit on nesting bounds the recursion.
    #[inline(never)]
    fn new_constant(&mut self, value: Value) -> Result<TypeId> {
        let module = self.module;
        let ty = module.type_of_constant(value);
        self.ty(ty)?;
        if let Some(id) = value.as_global() {
            self.require_present(id)?;
            // One that is called is no value, but LLVM's own lists may name it.
            self.globals[id.index()] = Some(ty).filter(|_| !module.globals[id].is_intrinsic());
        }
        let Some(id) = value.as_const() else { return Ok(ty) };
        let kind = module.constants[id].kind;
        let operands = module.constants.operands(id);
        require!(!matches!(kind, ConstKind::InlineAsm(_)), "inline assembly can only be called");
        for &operand in operands {
            self.constant(operand)?;
        }
        if !operands.is_empty() {
            typing::check_constant(module, self.era.first, ty, kind, operands)?;
        }
        match kind {
            ConstKind::BlockAddress(block) => {
                let body =
                    operands[0].as_global().and_then(|function| module.globals[function].body());
                require!(
                    body.is_some_and(|body| body.layout.first() != Some(&block)),
                    "a `blockaddress` cannot be of an entry block"
                );
            }
            ConstKind::Expr { op: Op::Gep { source }, .. } => self.ty(source)?,
            _ => {}
        }
        self.legal_constant(kind)?;
        self.constants[id.index()] =
            Some(ty).filter(|_| intrinsic_under_bitcasts(module, value).is_none());
        Ok(ty)
    }

    /// A pass removes a declaration that the dialect lacks, and deals with its calls only.
    #[inline]
    pub(super) fn require_present(&self, id: GlobalId) -> Result<()> {
        let global = &self.module.globals[id];
        if global.is_removed() {
            fail!(
                Unsupported,
                "{} can only be called, since the dialect has no form of it",
                global.display_name()
            );
        }
        Ok(())
    }
}

fn is_zero(module: &Module, value: Value) -> bool {
    let Some(id) = value.as_const() else { return false };
    match module.constants[id].kind {
        ConstKind::Null | ConstKind::Int(0) | ConstKind::Float([0, 0]) => true,
        ConstKind::WideInt(bytes) | ConstKind::Data(bytes) => {
            module.constants.bytes[bytes].iter().all(|&byte| byte == 0)
        }
        ConstKind::Aggregate => {
            module.constants.operands(id).iter().all(|&member| is_zero(module, member))
        }
        _ => false,
    }
}

/// LLVM folds a `bitcast` of what is no address, and opaque pointers have none.
fn without_bitcasts(module: &Module, mut value: Value) -> Value {
    while let Some(id) = value.as_const()
        && let ConstKind::Expr { op: Op::Cast(CastOp::BitCast), .. } = module.constants[id].kind
    {
        value = module.constants.operands(id)[0];
    }
    value
}

pub(super) fn intrinsic_under_bitcasts(module: &Module, value: Value) -> Option<&Global> {
    let global = &module.globals[without_bitcasts(module, value).as_global()?];
    global.is_intrinsic().then_some(global)
}
