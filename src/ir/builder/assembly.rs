//! Inline assembly.

use std::panic::Location;

use super::Builder;
use crate::error::{Result, fail};
use crate::ir::check_text;
use crate::ir::types::Scalar;
use crate::{Call, Module, Type, TypeKind, Value, sys};

/// A piece of assembly and its constraints, for [`Builder::inline_asm`].
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// # let f = module.add_function("f", module.fn_type(module.void(), &[])?)?;
/// # let b = Builder::at_end(f.add_block("entry"));
/// let pause = InlineAsm::new("pause", "~{memory}").side_effects(true).align_stack(false);
/// let call = b.inline_asm(pause.intel_syntax(true).can_unwind(false), module.void(), &[])?;
/// assert!(call.to_string().contains(r#"asm sideeffect inteldialect "pause""#));
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct InlineAsm<'a> {
    text: &'a str,
    constraints: &'a str,
    flags: u32,
}

impl<'a> InlineAsm<'a> {
    /// Assembly that names its operands `$0`, `$1` … with constraints such as `"=r,r,~{memory}"`.
    pub fn new(text: &'a str, constraints: &'a str) -> Self {
        Self { text, constraints, flags: 0 }
    }

    /// Whether it does more than compute its outputs, so it is never dropped: C's `volatile`.
    pub fn side_effects(self, side_effects: bool) -> Self {
        self.with(sys::LC_ASM_SIDE_EFFECTS, side_effects)
    }

    /// Whether it needs the stack aligned as for a call.
    pub fn align_stack(self, align_stack: bool) -> Self {
        self.with(sys::LC_ASM_ALIGN_STACK, align_stack)
    }

    /// Whether it is in Intel's syntax for x86, not AT&T's.
    pub fn intel_syntax(self, intel_syntax: bool) -> Self {
        self.with(sys::LC_ASM_INTEL, intel_syntax)
    }

    /// Whether it may unwind.
    pub fn can_unwind(self, can_unwind: bool) -> Self {
        self.with(sys::LC_ASM_UNWIND, can_unwind)
    }

    fn with(self, flag: u32, on: bool) -> Self {
        Self { flags: if on { self.flags | flag } else { self.flags & !flag }, ..self }
    }

    /// Checks what LLVM does not until it is too late: that the direct outputs, which make up
    /// `result`, fit registers, and that an input has the type of the output that it is tied to.
    fn outputs_fit(self, result: Type<'_>, args: &[Value<'_>]) -> bool {
        let single = [result];
        let mut direct = result.fields().unwrap_or(&single).iter().copied();
        let (mut args, mut outputs) = (args.iter(), Vec::new());
        let width = |ty: Type<'_>| (ty.scalar() == Scalar::Float, ty.lanes(), ty.fixed_size());
        self.constraints.split(',').all(|constraint| match constraint.strip_prefix('=') {
            Some(indirect) if indirect.starts_with('*') => {
                outputs.push(None);
                args.next().is_some()
            }
            Some(code) => {
                let ty = direct.next().filter(|ty| ty.scalar() != Scalar::None);
                outputs.push(ty);
                // A condition flag is read into a register, as `setcc` does.
                let holds_flag = |ty: Type<'_>| ty.kind() == TypeKind::Int && ty.bits() >= Some(8);
                ty.is_some_and(|ty| !code.contains("{@cc") || holds_flag(ty))
                    && (code.contains(['{', '^', '@']) || !code.contains(['m', 'o', 'V']))
            }
            None if constraint.starts_with('~') => true,
            None => {
                let tied = constraint.trim_start_matches('%').parse().ok();
                match (tied.and_then(|index: usize| *outputs.get(index)?), args.next()) {
                    (Some(output), Some(input)) => {
                        let input = input.ty();
                        input == output
                            || input.scalar() != Scalar::None
                                && !(input.is_scalable() || output.is_scalable())
                                && width(input) == width(output)
                    }
                    _ => true,
                }
            }
        })
    }

    /// LLVM 14 ends the process on a `$` that it cannot expand.
    #[track_caller]
    fn check_references(self, operands: u32) -> Result<()> {
        let mut rest = self.text;
        while let Some((_, after)) = rest.split_once('$') {
            let (reference, next) = match after.strip_prefix('{').map(|inner| inner.split_once('}'))
            {
                None if after.starts_with(['$', '(', '|', ')']) => (None, &after[1..]),
                None => {
                    (Some(&after[..after.bytes().take_while(u8::is_ascii_digit).count()]), after)
                }
                Some(Some((":uid" | ":comment" | ":private", next))) => (None, next),
                Some(Some((inner, next))) => match inner.split_once(':') {
                    Some((number, modifier)) if modifier.len() == 1 => (Some(number), next),
                    _ => (Some(inner), next),
                },
                Some(None) => (Some(""), after),
            };
            if reference
                .is_some_and(|number| !number.parse().is_ok_and(|number: u32| number < operands))
            {
                let shown: String =
                    after.chars().take_while(|c| !c.is_whitespace() && *c != ',').collect();
                fail!(
                    InvalidArgument,
                    "the assembly names `${shown}` but has {operands} operands; a literal `$` is written `$$`"
                );
            }
            rest = next;
        }
        Ok(())
    }
}

/// Whether it is an aggregate with no value in it for an operand to be.
fn is_empty(ty: Type<'_>) -> bool {
    match ty.kind() {
        TypeKind::Array => ty.element_count() == Some(0) || ty.element().is_some_and(is_empty),
        TypeKind::Struct => ty.fields().unwrap_or_default().iter().copied().all(is_empty),
        _ => false,
    }
}

/// Sets this module's cookies apart from those in parsed IR, which are small file offsets.
fn cookie_base(module: &Module) -> u32 {
    0x4000_0000 | (module.state().serial as u32 & 0x3ff) << 20
}

impl Module {
    /// The call that built the assembly which LLVM reports under a cookie.
    pub(in crate::ir) fn assembly_source(&self, cookie: u64) -> Option<&'static Location<'static>> {
        let index = cookie.checked_sub(cookie_base(self).into())?;
        self.state().assembly_sources.borrow().get(usize::try_from(index).ok()?).copied()
    }
}

/// Inline assembly.
impl<'m> Builder<'m> {
    /// Runs assembly, whose direct outputs make up `result`: `void`, one type, or a struct. The
    /// memory behind an indirect operand (`*m`) has the type that its pointer is declared with.
    ///
    /// The constraints and the references to operands are checked here. The instructions can be
    /// judged only during code generation, whose error then points to this call.
    ///
    /// ```
    /// # use llvm_compat::*;
    /// # let module = Module::new("example");
    /// # let f = module.add_function("f", module.fn_type(module.void(), &[module.i32()])?)?;
    /// # let b = Builder::at_end(f.add_block("entry"));
    /// let x = f.param(0)?; // i32
    /// let swapped = b.inline_asm(InlineAsm::new("bswap $0", "=r,0"), module.i32(), &[x])?;
    /// assert_eq!(swapped.ty(), module.i32());
    /// assert!(b.inline_asm(InlineAsm::new("bswap $2", "=r,0"), module.i32(), &[x]).is_err());
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[doc(alias = "create_inline_asm")]
    #[track_caller]
    pub fn inline_asm(
        &self,
        assembly: InlineAsm<'_>,
        result: Type<'m>,
        args: &[Value<'m>],
    ) -> Result<Value<'m>> {
        let module = self.module;
        self.admit(args)?;
        check_text("assembly", assembly.text)?;
        check_text("the constraints of assembly", assembly.constraints)?;
        let element =
            |arg: &Value<'m>| arg.ty().pointee().filter(|ty| ty.is_sized()).unwrap_or(module.i8());
        let param = |arg: &Value<'m>| match arg.ty().address_space() {
            Some(space) if arg.ty().lanes().is_none() => element(arg).pointer_in_valid(space),
            _ => arg.ty(),
        };
        let ty = module.fn_type(result, &args.iter().map(param).collect::<Vec<_>>())?;

        let (text, constraints, mut operands) =
            (sys::lend(assembly.text), sys::lend(assembly.constraints), 0);
        // SAFETY: the type is a live function type, and the adaptor checks the constraints.
        let (callee, is_indirect) = sys::collect(|indirect| unsafe {
            sys::lc_inline_asm(ty.raw(), text, constraints, assembly.flags, indirect, &mut operands)
        });
        let indirect = || (0..).zip(args).filter(|&(index, _)| is_indirect[index] != 0);
        if callee.is_null()
            || !assembly.outputs_fit(result, args)
            || args.iter().any(|arg| is_empty(arg.ty()))
            || indirect().any(|(_, arg)| arg.ty().kind() != TypeKind::Pointer)
        {
            fail!(
                InvalidArgument,
                "the constraints `{}` are not valid for assembly of type `{ty}`",
                assembly.constraints
            );
        }
        assembly.check_references(operands)?;

        let call = Call::try_from(self.call_admitted(
            ty,
            Value::new(callee, ty.pointer()),
            args,
            None,
        )?)?;
        for (index, arg) in indirect() {
            call.param_attributes(index)?.set_element_type(element(arg));
        }
        let sources = &mut *module.state().assembly_sources.borrow_mut();
        let cookie = module
            .metadata_constant(module.constant(cookie_base(module) + sources.len() as u32))?;
        sources.push(Location::caller());
        call.with_metadata("srcloc", module.metadata_node(&[cookie])?)
    }
}
