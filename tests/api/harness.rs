//! Runs a test in each pointer mode, and runs the code that it builds.

use std::cell::RefCell;
use std::ops::Deref;
use std::panic::Location;
use std::path::PathBuf;

use llvm_compat::{
    Block, Builder, ErrorKind, Function, Jit, Module, Opcode, OptLevel, Pointers, Result, Target,
    Type, Value,
};

/// An empty module for this machine.
pub fn new_module(pointers: Pointers) -> Result<Module> {
    let module = Module::with_pointers("test", pointers)?;
    module.set_target(&Target::host()?)?;
    Ok(module)
}

pub fn each_mode(test: fn(Module) -> Result<()>) {
    for &pointers in Pointers::available() {
        println!("with {pointers} pointers");
        new_module(pointers).and_then(test).unwrap();
    }
}

/// Starts a function: gives it, a builder in its entry block, and its parameters.
pub fn define<'m, const N: usize>(
    name: &str,
    result: Type<'m>,
    params: [Type<'m>; N],
) -> Result<(Function<'m>, Builder<'m>, [Value<'m>; N])> {
    let module = result.module();
    let function = module.add_function(name, module.fn_type(result, &params)?)?;
    let params = std::array::from_fn(|index| function.param(index).unwrap());
    Ok((function, Builder::at_end(function.add_block("entry")), params))
}

pub fn ints<'m>(ty: Type<'m>, numbers: &[i64]) -> Result<Value<'m>> {
    let element = ty.element().unwrap();
    let members: Result<Vec<_>> = numbers.iter().map(|&number| element.const_int(number)).collect();
    ty.const_aggregate(&members?)
}

pub fn opcodes(block: Block<'_>) -> Vec<Opcode> {
    block.instructions().map(|instruction| instruction.opcode()).collect()
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is not in:\n{text}");
    }
}

/// One of the host's own programs. Debian ships some apart from the library, so they may come
/// from another build of the same release.
pub fn host_program(name: &str) -> PathBuf {
    let look_in = |prefix: PathBuf| {
        ["bin", "libexec/llvm"]
            .map(|folder| prefix.join(folder).join(name))
            .into_iter()
            .find(|path| path.exists())
    };
    let release = format!("llvm-{}", llvm_compat::version().to_string().split('.').next().unwrap());
    // The programs of an emulated host are for the emulator too.
    let is_native = std::env::var_os("LLVM_COMPAT_TEST_EMULATOR").is_none();
    (look_in(llvm_compat::host().prefix().into()).filter(|_| is_native))
        .or_else(|| look_in(crate::support::tool_prefix(&release)))
        .unwrap_or_else(|| panic!("{release} has no {name}"))
}

/// The builder of a function whose values are compared, when it runs, with what Rust expects.
pub struct Probe<'m> {
    builder: Builder<'m>,
    report: Value<'m>,
    expected: RefCell<Vec<Expectation>>,
}

type Expectation = (Vec<u8>, &'static Location<'static>);

/// The bytes for each value in the report.
const SLOT: usize = 128;

impl<'m> Deref for Probe<'m> {
    type Target = Builder<'m>;

    fn deref(&self) -> &Builder<'m> {
        &self.builder
    }
}

impl<'m> Probe<'m> {
    /// The value must have the bytes of `expected`, which has no padding. An `i1` is a `bool`.
    #[track_caller]
    pub fn sees<T: Copy>(&self, value: impl Into<Value<'m>>, expected: T) {
        // SAFETY: callers pass numbers and arrays of them, whose bytes are all initialised.
        let bytes =
            unsafe { std::slice::from_raw_parts((&raw const expected).cast(), size_of::<T>()) };
        self.record(value.into(), bytes).unwrap();
    }

    #[track_caller]
    fn record(&self, mut value: Value<'m>, bytes: &[u8]) -> Result<()> {
        let (module, ty) = (self.module(), value.ty());
        if ty == module.i1() {
            value = self.zext(value, module.i8())?;
        } else if ty.element() == Some(module.i1()) {
            value = self.zext(value, module.i8().vector(ty.element_count().unwrap() as u32)?)?;
        }
        assert_eq!(value.ty().size()?, bytes.len() as u64, "the size of `{ty}`");
        let mut expected = self.expected.borrow_mut();
        let offset = module.constant((expected.len() * SLOT) as u64);
        self.store(value, self.gep(module.i8(), self.report, &[offset])?)?.aligned(1)?;
        expected.push((bytes.to_vec(), Location::caller()));
        Ok(())
    }

    pub fn blocks<const N: usize>(&self, names: [&str; N]) -> [Block<'m>; N] {
        names.map(|name| self.function().unwrap().add_block(name))
    }

    /// A new local variable that holds the value.
    pub fn local(&self, value: Value<'m>) -> Result<Value<'m>> {
        let slot = self.entry_alloca(value.ty())?;
        self.store(value, slot)?;
        Ok(slot)
    }
}

/// Builds a function in each mode, and runs it as it is and optimised.
pub fn probe(build: for<'m> fn(&'m Module, &Probe<'m>) -> Result<()>) {
    for &pointers in Pointers::available() {
        println!("with {pointers} pointers");
        new_module(pointers).and_then(|module| run_probe(module, build)).unwrap();
    }
}

fn run_probe(
    module: Module,
    build: for<'m> fn(&'m Module, &Probe<'m>) -> Result<()>,
) -> Result<()> {
    let (_, builder, [report]) = define("probe", module.void(), [module.ptr()])?;
    let probe = Probe { builder, report, expected: RefCell::default() };
    build(&module, &probe)?;
    probe.ret_void()?;
    let expected = probe.expected.take();
    assert!(!expected.is_empty());
    println!("{module}");

    let mut optimised = module.try_clone()?;
    optimised.optimize(&Target::host()?, OptLevel::O2)?;
    for (module, how) in [(module, "as built"), (optimised, "optimised")] {
        let mut report = vec![0xa5_u8; expected.len() * SLOT];
        let jit = Jit::new()?;
        jit.add(module)?;
        // SAFETY: the tests build defined code, and the report has a slot for each value.
        unsafe { jit.function::<extern "C" fn(*mut u8)>("probe")?.call(report.as_mut_ptr()) };
        for ((bytes, place), slot) in expected.iter().zip(report.chunks(SLOT)) {
            assert_eq!(&slot[..bytes.len()], bytes, "the value at {place}, {how}");
        }
    }
    Ok(())
}

/// The result must be an error of this kind, with these words, that blames the caller's file.
#[track_caller]
pub fn assert_refused<T: std::fmt::Debug>(result: Result<T>, kind: ErrorKind, words: &[&str]) {
    let error = result.unwrap_err();
    assert_eq!(
        (error.kind(), error.location().file()),
        (kind, Location::caller().file()),
        "{error}"
    );
    assert_has(error.message(), words);
}
