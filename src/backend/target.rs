//! The machines that code is made for.

use std::fmt;
use std::panic::Location;
use std::sync::{Arc, Mutex, PoisonError};

use super::lowering::Expansions;
use super::{BackEnd, CodeModel, OptLevel, Relocation, TargetOptions, jit, processors};
use crate::error::{ErrorKind, Result, fail};
use crate::ir::{check_text, triples_agree};
use crate::sys::target_machine::{self as machines, LLVMTargetMachineRef};
use crate::{Module, sys};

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
#[doc(alias = "TargetMachine")]
#[derive(Clone)]
pub struct Target(Arc<Shared>);

struct Shared {
    triple: String,
    layout: String,
    back_end: BackEnd,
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
            verbose_assembly: options.verbose_assembly,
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
    #[doc(alias("initialize_native", "get_host_cpu_name", "get_host_cpu_features"))]
    #[track_caller]
    pub fn host() -> Result<Self> {
        sys::identity::ensure_single_llvm()?;
        Self::with_options(&Self::host_triple(), &TargetOptions::native())
    }

    /// The triple of this process.
    #[doc(alias = "get_default_triple")]
    pub fn host_triple() -> String {
        // SAFETY: it only writes to the sink.
        sys::text(|text| unsafe { sys::lc_process_triple(text) })
    }

    /// A triple with its parts in their usual order, as [`triple`](Self::triple) gives it. The host
    /// needs no back end for it.
    ///
    /// ```
    /// assert_eq!(llvm_compat::Target::normalize_triple("x86_64-linux-gnu"), "x86_64-unknown-linux-gnu");
    /// ```
    pub fn normalize_triple(triple: &str) -> String {
        // SAFETY: any text is some triple.
        sys::text(|text| unsafe { sys::lc_triple_normalize(sys::lend(triple), text) })
    }

    /// The machine of a triple, with the [default options](TargetOptions::new).
    #[doc(alias("from_triple", "initialize_all", "initialize_x86", "initialize_arm"))]
    #[doc(alias("initialize_mips", "initialize_aarch64", "initialize_amd_gpu"))]
    #[doc(alias("initialize_system_z", "initialize_hexagon", "initialize_nvptx"))]
    #[doc(alias("initialize_msp430", "initialize_x_core", "initialize_power_pc"))]
    #[doc(alias("initialize_sparc", "initialize_bpf", "initialize_lanai", "initialize_riscv"))]
    #[doc(alias("initialize_loongarch", "initialize_webassembly", "create"))]
    #[track_caller]
    pub fn new(triple: &str) -> Result<Self> {
        Self::with_options(triple, &TargetOptions::new())
    }

    /// The machine of a triple. A CPU, feature, ABI or code model that it lacks is an error.
    #[doc(alias("create_target_machine", "create_target_machine_from_options"))]
    #[track_caller]
    pub fn with_options(triple: &str, options: &TargetOptions) -> Result<Self> {
        sys::identity::ensure_single_llvm()?;
        check_text("a triple", triple)?;
        sys::targets::initialize();
        let machine = Machine::new(triple, options)?;
        Ok(Self(Arc::new(Shared {
            triple: machine.triple(),
            layout: machine.layout(),
            // SAFETY: the machine is live.
            back_end: unsafe { BackEnd::from_raw(machines::LLVMGetTargetMachineTarget(machine.0)) },
            options: options.clone(),
            idle: Mutex::new(vec![machine]),
            expansions: Expansions::default(),
        })))
    }

    /// The triple, in its normal form.
    #[doc(alias("get_triple", "as_str"))]
    pub fn triple(&self) -> &str {
        &self.0.triple
    }

    /// The data layout that the host has for it.
    #[doc(alias = "get_target_data")]
    pub fn data_layout(&self) -> &str {
        &self.0.layout
    }

    /// The CPU, or an empty string for the architecture's baseline.
    #[doc(alias = "get_cpu")]
    pub fn cpu(&self) -> &str {
        &self.0.options.cpu
    }

    /// The features that were turned on or off.
    #[doc(alias = "get_feature_string")]
    pub fn features(&self) -> &str {
        &self.0.options.features
    }

    /// The code generator that serves it.
    #[doc(alias = "get_target")]
    pub fn back_end(&self) -> BackEnd {
        self.0.back_end.clone()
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
