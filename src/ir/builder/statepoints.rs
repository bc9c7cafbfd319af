//! Garbage collection: statepoints, stack maps and roots.

use super::Builder;
use crate::error::{Result, fail};
use crate::ir::instructions::call::{STATEPOINT, STATEPOINT_TARGET};
use crate::ir::types::Form;
use crate::ir::value::lend_values;
use crate::translate::named_attributes::Passing;
use crate::{Call, CallingConvention, Function, Instruction, Opcode, Type, TypeKind, Value, sys};

/// The collectors that work with statepoints, and where their heap is.
const COLLECTORS: [&str; 2] = ["statepoint-example", "coreclr"];
const HEAP_SPACE: u32 = 1;

/// What the stack map records of a call during which a garbage collector may move objects.
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// let object = module.i64().pointer_in(1)?;
/// let collect = module.add_function("collect", module.fn_type(module.i32(), &[])?)?;
/// let f = module.add_function("f", module.fn_type(module.i64(), &[object])?)?;
/// f.set_gc("statepoint-example")?;
/// let (b, before) = (Builder::at_end(f.add_block("entry")), f.param(0)?);
/// let point = b.statepoint(Statepoint::new(7).live(&[before]), collect, &[])?;
/// assert_eq!(b.gc_result(point)?.ty(), module.i32());
/// let after = b.gc_relocate(point, before, before)?;
/// b.ret(b.load(module.i64(), after)?)?;
/// assert!(module.emit_assembly(&Target::new("x86_64-linux-gnu")?)?.contains(".llvm_stackmaps"));
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Statepoint<'a> {
    id: u64,
    patch_bytes: u32,
    convention: Option<CallingConvention>,
    live: &'a [Value<'a>],
    deopt: &'a [Value<'a>],
    transition: Option<&'a [Value<'a>]>,
}

impl<'a> Statepoint<'a> {
    /// One with this number in the stack map, and nothing live.
    pub fn new(id: u64) -> Self {
        Self { id, patch_bytes: 0, convention: None, live: &[], deopt: &[], transition: None }
    }

    /// The pointers into the heap, which is address space 1, that are used after the call. From then
    /// on only what [`gc_relocate`](Builder::gc_relocate) gives for them is valid.
    #[must_use]
    pub fn live(self, pointers: &'a [Value<'a>]) -> Self {
        Self { live: pointers, ..self }
    }

    /// Further values whose places the stack map records, for a runtime that deoptimises.
    #[must_use]
    pub fn deopt(self, values: &'a [Value<'a>]) -> Self {
        Self { deopt: values, ..self }
    }

    /// Says that the callee knows nothing of the collector. The values are for the code that crosses
    /// over.
    #[must_use]
    pub fn transition(self, values: &'a [Value<'a>]) -> Self {
        Self { transition: Some(values), ..self }
    }

    /// Leaves this many bytes of `nop`s in place of the call, for the runtime to fill: a multiple of
    /// 4, up to 65,532.
    #[must_use]
    pub fn patch_bytes(self, bytes: u32) -> Self {
        Self { patch_bytes: bytes, ..self }
    }

    /// The convention of a call through a pointer. That of a function is the function's.
    #[must_use]
    pub fn calling_convention(self, convention: CallingConvention) -> Self {
        Self { convention: Some(convention), ..self }
    }
}

/// Garbage collection. [`Statepoint`] has an example.
impl<'m> Builder<'m> {
    /// Calls a function at a statepoint, and gives a token for [`gc_result`](Self::gc_result) and
    /// [`gc_relocate`](Self::gc_relocate). The [collector](Function::set_gc) of the function being
    /// built is `statepoint-example` or `coreclr`.
    ///
    /// The call takes the callee's convention, and those of its present attributes that decide how
    /// values are passed.
    #[track_caller]
    pub fn statepoint(
        &self,
        point: Statepoint<'_>,
        callee: Function<'m>,
        args: &[Value<'m>],
    ) -> Result<Value<'m>> {
        self.statepoint_indirect(point, callee.value_type(), callee, args)
    }

    /// A [statepoint](Self::statepoint) that calls the function of this type that a pointer points to.
    #[track_caller]
    pub fn statepoint_indirect(
        &self,
        point: Statepoint<'_>,
        ty: Type<'m>,
        callee: impl Into<Value<'m>>,
        args: &[Value<'m>],
    ) -> Result<Value<'m>> {
        let (module, callee) = (self.module, callee.into());
        self.admit(&[callee])?;
        self.check_callee(ty, callee)?;
        self.check_args(ty, callee, args)?;
        let bundles = self.bundles_of(point)?;
        let function = callee.function_behind();
        let convention = check_target(point, ty, function)?;

        let space = callee.ty().address_space().unwrap_or(0);
        let mut operands = vec![
            module.constant(point.id),
            module.constant(point.patch_bytes),
            self.convert(callee, ty.pointer_in_valid(space)),
            module.constant(args.len() as u32),
            module.constant(u32::from(point.transition.is_some())),
        ];
        let fixed: Vec<_> = operands.iter().map(|operand| operand.ty()).collect();
        let params = ty.params().unwrap_or_default();
        operands.extend(args.iter().zip(params).map(|(&arg, &param)| self.convert(arg, param)));
        // The lengths of two lists that bundles have replaced.
        operands.extend([module.constant(0); 2]);
        let mut token = self.call_exactly(STATEPOINT, module.token(), &fixed, true, &operands);
        for (tag, values) in bundles {
            // SAFETY: the call is live and in a block, and the values are usable there.
            let new = unsafe {
                sys::lc_call_with_bundle(token.raw(), sys::lend(tag), lend_values(&values))
            };
            Instruction::try_from(token)?.erase()?;
            token = Value::new(new, token.ty());
        }
        // SAFETY: the call is live, and the convention is in range.
        unsafe { sys::LLVMSetInstructionCallConv(token.raw(), convention.number()) };
        let call = Call::try_from(token)?;
        call.param_attributes(STATEPOINT_TARGET)?.set_element_type(ty);
        call.follow_callee();
        Ok(token)
    }

    /// Checks what the statepoint records, and gives it under the tags of the bundles.
    #[track_caller]
    fn bundles_of(&self, point: Statepoint<'_>) -> Result<Vec<(&'static str, Vec<Value<'m>>)>> {
        let function = self.function()?;
        if !COLLECTORS.contains(&function.gc().as_str()) {
            fail!(
                InvalidArgument,
                "a statepoint needs `{}` to have the collector `statepoint-example` or `coreclr`",
                function.name()
            );
        }
        check_patch_bytes(point.patch_bytes)?;
        let transition = point.transition.unwrap_or_default();
        let mut bundles = Vec::new();
        for (tag, values) in
            [("gc-transition", transition), ("deopt", point.deopt), ("gc-live", point.live)]
        {
            let mut own = Vec::new();
            for &value in values {
                value.check_usable(self.module, function.raw())?;
                let ty = value.ty();
                if tag == "gc-live" && ty != self.module.ptr_in(HEAP_SPACE)? {
                    fail!(TypeMismatch, "what is live is a pointer in address space 1, not `{ty}`");
                }
                if tag == "gc-live" && value.is_undefined() {
                    fail!(
                        InvalidArgument,
                        "a live pointer cannot be `undef` or `poison`; use null"
                    );
                }
                if tag != "gc-live" {
                    check_recorded(ty)?;
                }
                own.push(self.module.value_from(value.unconverted().raw()));
            }
            if !own.is_empty() {
                bundles.push((tag, own));
            }
        }
        Ok(bundles)
    }

    /// What the call of a [statepoint](Self::statepoint) returned.
    #[track_caller]
    pub fn gc_result(&self, statepoint: Value<'m>) -> Result<Value<'m>> {
        self.check_token(statepoint, STATEPOINT)?;
        let call = Call::try_from(statepoint)?;
        let target = call.operand(STATEPOINT_TARGET)?;
        let stated = call.param_attributes(STATEPOINT_TARGET)?.find_named("elementtype")?;
        let declared = target.as_function().map(|function| function.value_type());
        let signature = match stated.and_then(|attribute| attribute.ty()) {
            Some(stated) => declared.filter(|it| it.raw() == stated.raw()).or(Some(stated)),
            None => declared,
        };
        let Some(result) = signature.and_then(Type::result).filter(|ty| !ty.is_void()) else {
            fail!(TypeMismatch, "the call of this statepoint has no result");
        };
        let token = [statepoint.ty()];
        Ok(self.call_exactly("llvm.experimental.gc.result", result, &token, false, &[statepoint]))
    }

    /// Where `derived`, a pointer into the object at `base`, points after a
    /// [statepoint](Self::statepoint). Both are [live](Statepoint::live) there, and may be the same.
    #[track_caller]
    pub fn gc_relocate(
        &self,
        statepoint: Value<'m>,
        base: impl Into<Value<'m>>,
        derived: impl Into<Value<'m>>,
    ) -> Result<Value<'m>> {
        let (module, base, derived) = (self.module, base.into(), derived.into());
        self.check_token(statepoint, STATEPOINT)?;
        self.admit_more(&[base, derived])?;
        let bundles = Call::try_from(statepoint)?.bundles()?;
        let live = bundles.iter().find(|bundle| bundle.tag() == "gc-live");
        let live = live.map(|bundle| bundle.operands()).unwrap_or_default();
        let mut args = vec![statepoint];
        for pointer in [base, derived] {
            let Some(index) = live.iter().position(|&known| known == pointer) else {
                fail!(InvalidArgument, "{} is not live at this statepoint", pointer.describe());
            };
            args.push(module.constant(index as u32));
        }
        base.check_type(derived.ty(), "the base of a derived pointer")?;
        let (ty, params) = (derived.ty(), [statepoint.ty(), module.i32(), module.i32()]);
        let moved =
            self.call_exactly("llvm.experimental.gc.relocate", ty.shape(), &params, false, &args);
        Ok(self.convert(moved, ty))
    }

    /// Records under a number in the stack map where these values are here: integers of 32 or 64
    /// bits, `float`s, `double`s or pointers. The next `shadow_bytes` of code can be overwritten; they
    /// are a multiple of 4, up to 65,532.
    #[track_caller]
    pub fn stack_map(&self, id: u64, shadow_bytes: u32, values: &[Value<'m>]) -> Result<Value<'m>> {
        let module = self.module;
        self.admit(values)?;
        check_patch_bytes(shadow_bytes)?;
        for value in values {
            check_recorded(value.ty())?;
        }
        let args = [&[module.constant(id), module.constant(shadow_bytes)], values].concat();
        let params = [module.i64(), module.i32()];
        Ok(self.call_exactly("llvm.experimental.stackmap", module.void(), &params, true, &args))
    }

    /// Tells a [collector](Function::set_gc) that works without statepoints, such as `shadow-stack`,
    /// that an `alloca` of the entry block holds a pointer into its heap. `description` is a constant
    /// pointer that the collector gets with it, and may be null.
    #[track_caller]
    pub fn gc_root(
        &self,
        slot: impl Into<Value<'m>>,
        description: impl Into<Value<'m>>,
    ) -> Result<Value<'m>> {
        let (module, slot, description) = (self.module, slot.into(), description.into());
        self.admit(&[slot, description])?;
        let function = self.function()?;
        if function.gc().is_empty() || COLLECTORS.contains(&function.gc().as_str()) {
            fail!(
                InvalidArgument,
                "a root needs `{}` to have a collector such as `shadow-stack`",
                function.name()
            );
        }
        let is_root = slot.as_instruction().is_some_and(|slot| {
            slot.opcode() == Opcode::Alloca
                && slot.stated_type().is_some_and(|held| held.kind() == TypeKind::Pointer)
                && slot.block() == function.entry()
                && slot.operand(0).is_ok_and(|count| count.to_u64() == Some(1))
        });
        if !is_root || slot.ty() != module.ptr() {
            fail!(
                InvalidArgument,
                "a root is an `alloca` of one pointer in the entry block, and {} is not",
                slot.describe()
            );
        }
        module.check_constant(description, "the description of a root")?;
        description.check_type(module.ptr(), "the description of a root")?;
        let params = [module.ptr().pointer(), module.ptr()];
        Ok(self.call_exactly("llvm.gcroot", module.void(), &params, false, &[slot, description]))
    }

    /// Calls an intrinsic that has this signature on every host. The arguments are admitted and fit it.
    fn call_exactly(
        &self,
        name: &str,
        result: Type<'m>,
        params: &[Type<'m>],
        variadic: bool,
        args: &[Value<'m>],
    ) -> Value<'m> {
        let module = self.module;
        let ty = module.make_type(Form::Function { result, params: params.into(), variadic });
        // SAFETY: as above.
        let callee = unsafe {
            sys::lc_intrinsic_declare(module.raw(), sys::lc_intrinsic_id(sys::lend(name)), ty.raw())
        };
        self.build_call(ty, module.value_from(callee), args, None)
    }
}

/// Checks what a statepoint calls, and gives the convention of the call.
#[track_caller]
fn check_target(
    point: Statepoint<'_>,
    ty: Type<'_>,
    function: Option<Function<'_>>,
) -> Result<CallingConvention> {
    if ty.is_variadic() {
        fail!(Unsupported, "a statepoint cannot call a variadic function, such as a `{ty}`");
    }
    if let Some((result, ..)) = ty.signature().filter(|it| !is_returned_in_registers(it.0)) {
        fail!(
            Unsupported,
            "a statepoint cannot give a `{result}`, which some targets return in memory"
        );
    }
    let Some(function) = function else {
        let convention = point.convention.unwrap_or(CallingConvention::C);
        return convention.check(ty).map(|()| convention);
    };
    let name = function.name();
    if function.is_reserved() {
        fail!(InvalidArgument, "a statepoint cannot call the intrinsic `{name}`");
    }
    if point.convention.is_some_and(|own| own != function.calling_convention()) {
        fail!(InvalidArgument, "a call of `{name}` has the convention of `{name}`; set it there");
    }
    for index in 0..function.params().len() {
        let attributes = function.param_attributes(index)?;
        if let Some(found) = attributes.passed_as(&[Passing::InMemory, Passing::Swift]) {
            fail!(Unsupported, "a statepoint cannot pass the `{found}` parameter of `{name}`");
        }
    }
    Ok(function.calling_convention())
}

/// On every target that has statepoints.
fn is_returned_in_registers(ty: Type<'_>) -> bool {
    let is_word = |ty: &Type<'_>| match ty.kind() {
        TypeKind::Int | TypeKind::Float => ty.bits().is_some_and(|bits| bits <= u64::BITS),
        kind => matches!(kind, TypeKind::Pointer | TypeKind::Void),
    };
    ty.fields()
        .map_or_else(|| is_word(&ty), |fields| fields.len() <= 2 && fields.iter().all(is_word))
}

/// The oldest back ends cannot record what they would have to widen or split.
#[track_caller]
fn check_recorded(ty: Type<'_>) -> Result<()> {
    let is_number = matches!(ty.kind(), TypeKind::Int | TypeKind::Float);
    if ty.kind() != TypeKind::Pointer && !(is_number && matches!(ty.bits(), Some(32 | 64))) {
        fail!(
            TypeMismatch,
            "a stack map records pointers and numbers of 32 or 64 bits, not `{ty}`"
        );
    }
    Ok(())
}

/// They are filled with whole instructions, on any target.
#[track_caller]
fn check_patch_bytes(bytes: u32) -> Result<()> {
    if !bytes.is_multiple_of(4) || bytes > u16::MAX.into() {
        fail!(InvalidArgument, "the bytes to patch are a multiple of 4 up to 65532, not {bytes}");
    }
    Ok(())
}
