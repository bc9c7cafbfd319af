//! Operand bundles. LLVM cannot change those of a call, so the call is built anew.

use super::call::STATEPOINT;
use crate::error::{Result, fail};
use crate::ir::value::lend_values;
use crate::ir::{Call, Instruction, Opcode, TypeKind, Value, check_name};
use crate::sys::{self, LLVMValueRef, LcBundle};
use crate::translate::named_attributes::{SINGLE_BUNDLES, has_bundle};
use crate::version;

const OF_STATEPOINTS: [&str; 3] = ["deopt", "gc-live", "gc-transition"];

/// Values that a call carries beside its arguments, under a tag.
/// [`Value::with_bundle`] has an example.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct OperandBundle<'m> {
    tag: String,
    operands: Vec<Value<'m>>,
}

impl<'m> OperandBundle<'m> {
    /// The tag, such as `deopt`.
    #[doc(alias = "get_tag")]
    pub fn tag(&self) -> &str {
        &self.tag
    }

    /// The values.
    #[doc(alias = "get_args")]
    pub fn operands(&self) -> &[Value<'m>] {
        &self.operands
    }
}

impl<'m> Call<'m> {
    /// Its operand bundles, in order. [`Value::with_bundle`] has an example.
    #[doc(alias = "get_operand_bundles")]
    #[track_caller]
    pub fn bundles(self) -> Result<Vec<OperandBundle<'m>>> {
        self.live_block()?;
        let (mut bundles, mut found) =
            (Vec::new(), LcBundle { tag: sys::lend(""), start: 0, end: 0 });
        // SAFETY: the call is live.
        while unsafe { sys::lc_call_bundle(self.raw(), bundles.len() as u32, &mut found) } {
            // SAFETY: the context keeps the tag.
            let tag = sys::lossy(unsafe { sys::bytes(found.tag.data, found.tag.len) }.to_vec());
            let is_value = |&slot: &u32| {
                crate::ir::value::class_of(self.raw_operand(slot)) != sys::LC_VALUE_METADATA
            };
            let slots = (found.start..found.end).filter(is_value);
            let operands = slots.map(|slot| self.operand_at(slot).unconverted()).collect();
            bundles.push(OperandBundle { tag, operands });
        }
        Ok(bundles)
    }
}

/// Operand bundles. Each of these puts a new call in the place of the one that gives this value, and
/// returns its result. The old call is erased, and its users use the new one.
///
/// ```
/// # use llvm_compat::*;
/// # let module = Module::new("example");
/// # let f = module.add_function("f", module.fn_type(module.void(), &[module.i32()])?)?;
/// # let b = Builder::at_end(f.add_block("entry"));
/// let x = f.param(0)?.named("x"); // i32
/// let call = b.call(f, &[x])?.with_bundle("deopt", &[x])?;
/// assert_eq!(call.to_string(), r#"call void @f(i32 %x) [ "deopt"(i32 %x) ]"#);
/// assert_eq!(Call::try_from(call)?.bundles()?[0].operands(), [x]);
/// assert_eq!(Call::try_from(call.without_bundle("deopt")?)?.bundles()?, []);
/// # Ok::<(), llvm_compat::Error>(())
/// ```
impl<'m> Value<'m> {
    /// Adds a bundle to a `call` or an `invoke`. The operands of a tag that LLVM knows are checked,
    /// and a tag that the host is too old for is an error.
    ///
    /// On [`assume`](crate::Builder::assume) the tag is what is promised: `align`, `nonnull`,
    /// `dereferenceable`, `noundef` or `separate_storage`. The last is left out before LLVM 16.
    #[doc(alias = "build_direct_call_with_operand_bundles")]
    #[doc(alias = "build_indirect_call_with_operand_bundles", alias = "create")]
    #[track_caller]
    pub fn with_bundle(self, tag: &str, operands: &[Value<'m>]) -> Result<Self> {
        let call = self.call_to_rebuild(tag)?;
        let (module, at) = (self.module(), call.cursor_before());
        for &operand in operands {
            operand.check_usable(module, at.function)?;
            if !operand.ty().is_token() {
                module.check_parts("an operand of a bundle", &[operand.ty()])?;
            }
            if operand == self {
                fail!(InvalidArgument, "{} cannot use itself", self.describe());
            }
        }
        let is_assumption = self.calls_intrinsic("llvm.assume");
        let fault = match is_assumption {
            true => fault_of_assumption(tag, operands),
            false => fault_of_bundle(call, tag, operands),
        };
        if let Some(wanted) = fault {
            fail!(InvalidArgument, "the bundle \"{tag}\" needs {wanted}");
        }
        if SINGLE_BUNDLES.contains(&tag) && call.bundles()?.iter().any(|own| own.tag == tag) {
            fail!(InvalidArgument, "the call already has the bundle \"{tag}\"");
        }
        let is_known = has_bundle(tag, is_assumption, version().major());
        if !is_known && !is_assumption {
            fail!(Unsupported, "LLVM {} lacks the bundle \"{tag}\"", version());
        }
        let operands: Vec<_> = operands.iter().map(|operand| operand.unconverted()).collect();
        // SAFETY: the call is live and in a block, and the operands are usable there.
        let new = unsafe {
            match is_known {
                true => {
                    sys::lc_call_with_bundle(call.raw(), sys::lend(tag), lend_values(&operands))
                }
                false => sys::lc_call_without_bundles(call.raw(), sys::lend(tag)),
            }
        };
        Ok(self.handed_over(call, new))
    }

    /// Takes the bundles with this tag, if there are any, off a `call` or an `invoke`.
    #[track_caller]
    pub fn without_bundle(self, tag: &str) -> Result<Self> {
        let call = self.call_to_rebuild(tag)?;
        // SAFETY: the call is live and in a block.
        Ok(self
            .handed_over(call, unsafe { sys::lc_call_without_bundles(call.raw(), sys::lend(tag)) }))
    }

    /// Says that a call is within a [`catch_pad`](crate::Builder::catch_pad) or a
    /// [`cleanup_pad`](crate::Builder::cleanup_pad): the bundle `funclet`.
    #[track_caller]
    pub fn in_funclet(self, pad: Value<'m>) -> Result<Self> {
        self.with_bundle("funclet", &[pad])
    }

    #[track_caller]
    fn call_to_rebuild(self, tag: &str) -> Result<Call<'m>> {
        let call = Call::try_from(self)?;
        call.live_block()?;
        check_name("a bundle", tag)?;
        if OF_STATEPOINTS.contains(&tag) && self.calls_intrinsic(STATEPOINT) {
            fail!(InvalidArgument, "a statepoint gets the bundle \"{tag}\" when it is built");
        }
        Ok(call)
    }

    /// `new` has the uses of `old`, which gives this value or what it is a conversion of.
    fn handed_over(self, old: Call<'m>, new: LLVMValueRef) -> Self {
        let is_conversion = self.raw() != old.raw();
        Instruction::unlink(*old);
        if is_conversion { self } else { Value::new(new, self.ty()) }
    }
}

fn is_pointer(value: &Value<'_>) -> bool {
    value.ty().kind() == TypeKind::Pointer
}

fn is_integer(value: &Value<'_>) -> bool {
    value.ty().kind() == TypeKind::Int
}

fn is_plain_i32(value: &Value<'_>) -> bool {
    value.ty().is_int(32) && value.to_bits().is_some()
}

/// What a tag that LLVM knows needs, if it does not get it.
fn fault_of_bundle(call: Call<'_>, tag: &str, operands: &[Value<'_>]) -> Option<&'static str> {
    let is_pad = |value: &Value<'_>| {
        let opcode = value.as_instruction().map(Instruction::opcode);
        matches!(opcode, Some(Opcode::CatchPad | Opcode::CleanupPad))
    };
    let is_control = |value: &Value<'_>| {
        let name = |kind| format!("llvm.experimental.convergence.{kind}");
        ["anchor", "entry", "loop"].into_iter().any(|kind| value.calls_intrinsic(&name(kind)))
    };
    let (fits, wanted) = match tag {
        "funclet" => (matches!(operands, [pad] if is_pad(pad)), "one `catchpad` or `cleanuppad`"),
        "cfguardtarget" | "deactivation-symbol" => {
            (matches!(operands, [target] if is_pointer(target)), "one pointer")
        }
        "clang.arc.attachedcall" => {
            (matches!(operands, [callee] if callee.as_function().is_some()), "one function")
        }
        "convergencectrl" => {
            (matches!(operands, [token] if is_control(token)), "one token of convergence")
        }
        "preallocated" => (
            matches!(operands, [token] if token.calls_intrinsic("llvm.call.preallocated.setup")),
            "the token of `llvm.call.preallocated.setup`",
        ),
        "kcfi" => (matches!(operands, [hash] if is_plain_i32(hash)), "one constant `i32`"),
        "ptrauth" => (
            matches!(operands, [key, salt] if is_plain_i32(key) && salt.ty().is_int(64))
                && call.called_function().is_none(),
            "an indirect call, a constant `i32` and an `i64`",
        ),
        "gc-live" => (
            operands.iter().all(|live| live.ty().address_space().is_some()),
            "pointers or vectors of them",
        ),
        "deopt" | "gc-transition" => {
            (operands.iter().all(|value| value.ty().is_sized()), "values that have a size")
        }
        _ => return None,
    };
    (!fits).then_some(wanted)
}

fn fault_of_assumption(tag: &str, operands: &[Value<'_>]) -> Option<&'static str> {
    let is_alignment =
        |value: &Value<'_>| is_integer(value) && value.to_u64().is_some_and(u64::is_power_of_two);
    let is_size = |value: &Value<'_>| is_integer(value) && value.to_u64().is_some();
    let (fits, wanted) = match tag {
        "align" => (
            matches!(operands, [pointer, align, offset @ ..] if is_pointer(pointer)
                && is_alignment(align) && offset.len() <= 1 && offset.iter().all(is_integer)),
            "a pointer, a constant power of two, and perhaps an offset",
        ),
        "nonnull" => (matches!(operands, [pointer] if is_pointer(pointer)), "one pointer"),
        "dereferenceable" => (
            matches!(operands, [pointer, size] if is_pointer(pointer) && is_size(size)),
            "a pointer and a constant size",
        ),
        "noundef" => (matches!(operands, [value] if !value.ty().is_token()), "one value"),
        "separate_storage" => {
            (operands.len() == 2 && operands.iter().all(is_pointer), "two pointers")
        }
        _ => (false, "another call than `assume`, which does not know it"),
    };
    (!fits).then_some(wanted)
}
