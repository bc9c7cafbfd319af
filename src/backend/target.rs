//! The machines that code is made for.

use std::fmt;
use std::panic::Location;
use std::sync::{Arc, Mutex, PoisonError};

use super::lowering::Expansions;
use super::{jit, processors};
use crate::error::{ErrorKind, Result, fail};
use crate::ir::{check_text, coded_enum, triples_agree};
use crate::sys::target_machine::{self as machines, LLVMTargetMachineRef};
use crate::{Module, sys};

/// How hard to optimise. [`Module::optimize`] has an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum OptLevel {
    /// Not at all.
    O0,
    /// Where it is quick.
    O1,
    /// For speed.
    O2,
    /// For speed, at a cost in size and compile time.
    O3,
    /// For size.
    Os,
    /// For size, at a cost in speed.
    Oz,
}

coded_enum! {
    /// Where the code may be loaded. [`TargetOptions`] has an example.
    Relocation {
        /// Anywhere, as shared libraries and most executables need.
        Pic = sys::LC_RELOCATION_PIC,
        /// At the address that the linker chose.
        Static = sys::LC_RELOCATION_STATIC,
        /// At a fixed address, while what it refers to may be anywhere.
        DynamicNoPic = sys::LC_RELOCATION_NO_PIC,
    }
}

coded_enum! {
    /// How far apart code and data may be. [`TargetOptions`] has an example.
    CodeModel {
        /// The target's usual one.
        Default = sys::LC_CODE_MODEL_DEFAULT,
        /// Within 1 MiB, on AArch64.
        Tiny = sys::LC_CODE_MODEL_TINY,
        /// Within about 2 GiB.
        Small = sys::LC_CODE_MODEL_SMALL,
        /// In the top 2 GiB, on x86-64.
        Kernel = sys::LC_CODE_MODEL_KERNEL,
        /// Code is near, and large data anywhere.
        Medium = sys::LC_CODE_MODEL_MEDIUM,
        /// Anywhere.
        Large = sys::LC_CODE_MODEL_LARGE,
    }
}

/// The choices for a [`Target`] beyond its triple.
///
/// ```
/// # use llvm_compat::*;
/// let options = TargetOptions::new()
///     .cpu("generic-rv64")
///     .features("+m,+f,+d")
///     .abi("lp64d")
///     .opt_level(OptLevel::Os)
///     .relocation(Relocation::Static)
///     .code_model(CodeModel::Medium)
///     .function_sections(true);
/// let board = Target::with_options("riscv64-unknown-linux-gnu", &options)?;
/// assert_eq!((board.cpu(), board.features()), ("generic-rv64", "+m,+f,+d"));
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct TargetOptions {
    cpu: String,
    features: String,
    abi: String,
    opt_level: OptLevel,
    relocation: Relocation,
    code_model: CodeModel,
    function_sections: bool,
    /// LLVM itself named the CPU and the features, so they need no check.
    detected: bool,
    for_jit: bool,
}

impl Default for TargetOptions {
    fn default() -> Self {
        Self::new()
    }
}

impl TargetOptions {
    /// Position-independent code for any CPU of the architecture, generated at `O2`.
    pub fn new() -> Self {
        Self {
            cpu: String::new(),
            features: String::new(),
            abi: String::new(),
            opt_level: OptLevel::O2,
            relocation: Relocation::Pic,
            code_model: CodeModel::Default,
            function_sections: false,
            detected: false,
            for_jit: false,
        }
    }

    /// As [`new`](Self::new), with the CPU and the features of this machine.
    pub fn native() -> Self {
        // SAFETY: both calls give a string that is ours to free.
        let (cpu, features) = unsafe {
            (
                sys::owned_string(machines::LLVMGetHostCPUName()),
                sys::owned_string(machines::LLVMGetHostCPUFeatures()),
            )
        };
        Self { cpu, features, detected: true, ..Self::new() }
    }

    /// The CPU, such as `znver3` or `sm_80`.
    pub fn cpu(self, cpu: &str) -> Self {
        Self { cpu: cpu.into(), detected: false, ..self }
    }

    /// Features to turn on or off, such as `+avx2,-fma`.
    pub fn features(self, features: &str) -> Self {
        Self { features: features.into(), detected: false, ..self }
    }

    /// The ABI, on targets that have several, such as `lp64d` on RISC-V.
    pub fn abi(self, abi: &str) -> Self {
        Self { abi: abi.into(), ..self }
    }

    /// How hard the code generator works. [`Module::optimize`] has a level of its own.
    pub fn opt_level(self, opt_level: OptLevel) -> Self {
        Self { opt_level, ..self }
    }

    /// Where the code may be loaded.
    pub fn relocation(self, relocation: Relocation) -> Self {
        Self { relocation, ..self }
    }

    /// How far apart code and data may be.
    pub fn code_model(self, code_model: CodeModel) -> Self {
        Self { code_model, ..self }
    }

    /// Gives each function and variable its own section, so that a linker can drop unused ones.
    pub fn function_sections(self, function_sections: bool) -> Self {
        Self { function_sections, ..self }
    }
}

/// A machine to optimise and generate code for. Clones are cheap, and threads can share one.
///
/// ```
/// use llvm_compat::Target;
///
/// let wasm = Target::new("wasm32-unknown-unknown")?;
/// assert!(wasm.data_layout().contains("p:32:32"));
/// assert!(Target::new("no-such-machine").is_err());
/// # Ok::<(), llvm_compat::Error>(())
/// ```
#[derive(Clone)]
pub struct Target(Arc<Shared>);

struct Shared {
    triple: String,
    layout: String,
    options: TargetOptions,
    /// LLVM's machines are not thread-safe, so each use takes one out, or makes another.
    idle: Mutex<Vec<Machine>>,
    expansions: Expansions,
}

struct Machine(LLVMTargetMachineRef);

// SAFETY: LLVM does not tie a machine to a thread, and it has one owner.
unsafe impl Send for Machine {}

impl Machine {
    #[track_caller]
    fn new(triple: &str, options: &TargetOptions) -> Result<Self> {
        processors::check(triple, &options.cpu, &options.features)?;
        let features = processors::features_for_host(&options.cpu, &options.features);
        let wanted = sys::LcTargetOptions {
            triple: sys::lend(triple),
            cpu: sys::lend(&options.cpu),
            features: sys::lend(&features),
            abi: sys::lend(&options.abi),
            opt_level: match options.opt_level {
                OptLevel::O0 => 0,
                OptLevel::O1 => 1,
                OptLevel::O2 | OptLevel::Os | OptLevel::Oz => 2,
                OptLevel::O3 => 3,
            },
            relocation: options.relocation.code(),
            code_model: options.code_model.code(),
            function_sections: options.function_sections,
            detected: options.detected,
            for_jit: options.for_jit,
        };
        // SAFETY: the strings outlive the call, and the adaptor checks them.
        sys::attempt(ErrorKind::InvalidArgument, |error| unsafe {
            sys::non_null(sys::lc_target_create(&wanted, error)).map(Self)
        })
    }

    fn triple(&self) -> String {
        // SAFETY: the machine is live, and the string is ours to free.
        unsafe { sys::owned_string(machines::LLVMGetTargetMachineTriple(self.0)) }
    }

    fn layout(&self) -> String {
        // SAFETY: the machine is live.
        unsafe { sys::targets::layout_of_machine(self.0) }
    }
}

impl Drop for Machine {
    fn drop(&mut self) {
        // SAFETY: this is its only owner.
        unsafe { machines::LLVMDisposeTargetMachine(self.0) }
    }
}

impl Target {
    /// This machine, with all that its CPU has. For code that must also run on others like it,
    /// give [`host_triple`](Self::host_triple) to [`new`](Self::new).
    ///
    /// ```
    /// # use llvm_compat::*;
    /// let alike = Target::with_options(&Target::host_triple(), &TargetOptions::native())?;
    /// assert_eq!((Target::host()?.triple(), Target::host()?.cpu()), (alike.triple(), alike.cpu()));
    /// # Ok::<(), llvm_compat::Error>(())
    /// ```
    #[track_caller]
    pub fn host() -> Result<Self> {
        sys::identity::ensure_single_llvm()?;
        Self::with_options(&Self::host_triple(), &TargetOptions::native())
    }

    /// The triple of this process.
    pub fn host_triple() -> String {
        // SAFETY: it only writes to the sink.
        sys::text(|text| unsafe { sys::lc_process_triple(text) })
    }

    /// The machine of a triple, with the [default options](TargetOptions::new).
    #[track_caller]
    pub fn new(triple: &str) -> Result<Self> {
        Self::with_options(triple, &TargetOptions::new())
    }

    /// The machine of a triple. A CPU, feature, ABI or code model that it lacks is an error.
    #[track_caller]
    pub fn with_options(triple: &str, options: &TargetOptions) -> Result<Self> {
        sys::identity::ensure_single_llvm()?;
        check_text("a triple", triple)?;
        sys::targets::initialize();
        let machine = Machine::new(triple, options)?;
        Ok(Self(Arc::new(Shared {
            triple: machine.triple(),
            layout: machine.layout(),
            options: options.clone(),
            idle: Mutex::new(vec![machine]),
            expansions: Expansions::default(),
        })))
    }

    /// The triple, in its normal form.
    pub fn triple(&self) -> &str {
        &self.0.triple
    }

    /// The data layout that the host has for it.
    pub fn data_layout(&self) -> &str {
        &self.0.layout
    }

    /// The CPU, or an empty string for the architecture's baseline.
    pub fn cpu(&self) -> &str {
        &self.0.options.cpu
    }

    /// The features that were turned on or off.
    pub fn features(&self) -> &str {
        &self.0.options.features
    }

    /// The same CPU, with code that the JIT can place anywhere.
    #[track_caller]
    pub(super) fn for_jit(triple: &str, options: &TargetOptions) -> Result<Self> {
        let (relocation, code_model) = match jit::USES_OFFSETS {
            true => (Relocation::Pic, CodeModel::Small),
            false => (Relocation::Static, CodeModel::Default),
        };
        let options = TargetOptions { relocation, code_model, for_jit: true, ..options.clone() };
        Self::with_options(triple, &options)
    }

    /// The JIT's target for a module whose data 32-bit offsets may not reach.
    #[track_caller]
    pub(super) fn for_much_data(&self) -> Result<Self> {
        let (relocation, code_model) = (Relocation::Static, CodeModel::Large);
        let options = TargetOptions { relocation, code_model, ..self.0.options.clone() };
        Self::with_options(self.triple(), &options)
    }

    pub(super) fn is_for_jit(&self) -> bool {
        self.0.options.for_jit
    }

    pub(super) fn expansions(&self) -> &Expansions {
        &self.0.expansions
    }

    /// A machine that nothing else uses until it is [given back](Self::give_back).
    #[track_caller]
    fn take_machine(&self) -> Result<Machine> {
        let spare = self.0.idle.lock().unwrap_or_else(PoisonError::into_inner).pop();
        match spare {
            Some(machine) => Ok(machine),
            None => Machine::new(self.triple(), &self.0.options),
        }
    }

    fn give_back(&self, machine: Machine) {
        self.0.idle.lock().unwrap_or_else(PoisonError::into_inner).push(machine);
    }

    /// Lets a contained call of the adaptor change a module, with a machine that carries nothing
    /// over from one module to another.
    ///
    /// # Safety
    /// If this [abandons](Module::is_abandoned) the module, nothing uses it but to take its
    /// diagnostics and to drop it.
    #[track_caller]
    pub(super) unsafe fn work_on(
        &self,
        module: &mut Module,
        call: impl FnOnce(LLVMTargetMachineRef, sys::LLVMModuleRef, sys::LcSink) -> u32,
    ) -> Result<()> {
        let caller = Location::caller();
        let mut machine = self.take_machine()?;
        // SAFETY: both are live.
        let is_reusable = unsafe { sys::lc_target_is_reusable(machine.0, module.raw()) };
        if !is_reusable {
            self.give_back(machine);
            machine = Machine::new(self.triple(), &self.0.options)?;
        }
        let mut ending = sys::LC_ENDED_WELL;
        // SAFETY: as the caller promises.
        let outcome = module.rewrite(|module| unsafe {
            module.contain(|error| {
                ending = call(machine.0, module.raw(), error);
                ending
            })
        });
        match ending {
            sys::LC_ENDED_WELL if is_reusable => self.give_back(machine),
            sys::LC_ENDED_IN_CRASH => std::mem::forget(machine),
            _ => drop(machine),
        }
        // An error that LLVM reported is the likely cause of its giving up later.
        outcome?.map_err(|error| error.at(caller))
    }
}

impl fmt::Debug for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Target");
        fields.field("triple", &self.triple()).field("cpu", &self.cpu()).finish_non_exhaustive()
    }
}

/// Choosing the target.
impl Module {
    /// Sets the triple and the [data layout](Self::set_data_layout). Do so before building.
    #[track_caller]
    pub fn set_target(&self, target: &Target) -> Result<()> {
        self.set_data_layout(target.data_layout())?;
        self.set_triple(target.triple())
    }

    /// Checks that the target's passes and code generator can take the module, then gives it the
    /// target's layout, and its triple if it has none.
    #[track_caller]
    pub(super) fn prepare_for(&self, target: &Target) -> Result<()> {
        let triple = self.triple();
        if !triples_agree(&triple, target.triple()) {
            fail!(
                InvalidArgument,
                "module `{}` is for {triple}, not for {}",
                self.name(),
                target.triple()
            );
        }
        self.verify()?;
        self.check_interpreted()?;
        let machine = target.take_machine()?;
        // SAFETY: the machine and the module are live.
        let (accepted, cause) =
            sys::collect(|error| unsafe { sys::lc_target_accepts(machine.0, self.raw(), error) });
        target.give_back(machine);
        if !accepted {
            fail!(InvalidArgument, "{}", sys::lossy(cause));
        }
        self.set_data_layout(target.data_layout())?;
        if triple.is_empty() { self.set_triple(target.triple()) } else { Ok(()) }
    }
}
