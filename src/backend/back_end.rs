//! The back ends that the host was built with.

use crate::error::Result;
use crate::sys::{self, target_machine as machines};

/// One of the host's code generators. [`Target::back_end`](crate::Target::back_end) gives that of a
/// triple.
///
/// ```
/// use llvm_compat::{BackEnd, Target};
///
/// let wasm = BackEnd::find("wasm32")?.unwrap();
/// assert_eq!(Target::new("wasm32-unknown-unknown")?.back_end(), wasm);
/// assert!(wasm.writes_objects() && wasm.description().contains("WebAssembly"));
/// assert!(BackEnd::all()?.iter().any(|back_end| back_end.name() == "bpfel"));
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct BackEnd {
    name: String,
    description: String,
    writes_objects: bool,
    has_jit: bool,
}

impl BackEnd {
    /// # Safety
    /// It is one of LLVM's registered targets.
    pub(super) unsafe fn from_raw(raw: machines::LLVMTargetRef) -> Self {
        // SAFETY: as the caller promises; LLVM keeps the strings.
        unsafe {
            Self {
                name: sys::borrowed_string(machines::LLVMGetTargetName(raw)),
                description: sys::borrowed_string(machines::LLVMGetTargetDescription(raw)),
                writes_objects: machines::LLVMTargetHasAsmBackend(raw) != 0,
                has_jit: machines::LLVMTargetHasJIT(raw) != 0,
            }
        }
    }

    /// All that generate code, by name. It fails only if the process holds another LLVM.
    #[doc(alias("get_first", "get_next", "has_target_machine"))]
    #[track_caller]
    pub fn all() -> Result<Vec<Self>> {
        sys::identity::ensure_single_llvm()?;
        sys::targets::initialize();
        // SAFETY: the registry is complete, and nothing leaves it.
        let mut all: Vec<_> = unsafe {
            sys::list(machines::LLVMGetFirstTarget(), machines::LLVMGetNextTarget)
                .filter(|&raw| machines::LLVMTargetHasTargetMachine(raw) != 0)
                .map(|raw| Self::from_raw(raw))
                .collect()
        };
        all.sort_by(|first, second| first.name.cmp(&second.name));
        Ok(all)
    }

    /// The one of this name, if the host has it.
    #[doc(alias = "from_name")]
    #[track_caller]
    pub fn find(name: &str) -> Result<Option<Self>> {
        Ok(Self::all()?.into_iter().find(|back_end| back_end.name == name))
    }

    /// The name that `llc -march=` takes, such as `x86-64`.
    #[doc(alias = "get_name")]
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The words that `llc --version` has for it.
    #[doc(alias = "get_description")]
    pub fn description(&self) -> &str {
        &self.description
    }

    /// Whether it writes object files as well as assembly.
    #[doc(alias = "has_asm_backend")]
    pub fn writes_objects(&self) -> bool {
        self.writes_objects
    }

    /// Whether LLVM takes it to be fit for a JIT. A [`Jit`](crate::Jit) uses this machine's.
    pub fn has_jit(&self) -> bool {
        self.has_jit
    }
}
