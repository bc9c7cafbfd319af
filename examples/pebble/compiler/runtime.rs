//! What compiled programs call. It needs only the C library and the C++ unwinder, to which a
//! Pebble exception is a thrown `const char *`.

use llvm_compat::{Attribute, Builder, Clause, Function, Linkage, Module, Result, Type, Value};

pub const STANDARD_OUTPUT: i32 = 1;
const STANDARD_ERROR: i32 = 2;

pub struct Runtime<'m> {
    pub asprintf: Function<'m>,
    pub strlen: Function<'m>,
    pub strcmp: Function<'m>,
    pub malloc: Function<'m>,
    pub free: Function<'m>,
    pub personality: Function<'m>,
    /// Throws its argument, a string.
    pub throw: Function<'m>,
    /// What a landing pad gives: the exception, and the number of the clause that matched.
    pub exception: Type<'m>,
    /// The clause that matches our exceptions.
    pub clause: Value<'m>,
    write: Function<'m>,
    begin_catch: Function<'m>,
    end_catch: Function<'m>,
}

impl<'m> Runtime<'m> {
    pub fn new(module: &'m Module) -> Result<Self> {
        let (void, int, size, ptr) = (module.void(), module.i32(), module.isize()?, module.ptr());
        let string = module.i8().pointer();
        let declare = |name, result, params: &[Type<'m>]| {
            module.add_function(name, module.fn_type(result, params)?)
        };
        let declare_variadic = |name, params: &[Type<'m>]| {
            module.add_function(name, module.variadic_fn_type(int, params)?)
        };
        let runtime = Self {
            asprintf: declare_variadic("asprintf", &[string.pointer(), string])?,
            strlen: declare("strlen", size, &[string])?,
            strcmp: declare("strcmp", int, &[string, string])?,
            malloc: declare("malloc", ptr, &[size])?,
            free: declare("free", void, &[ptr])?,
            personality: declare_variadic("__gxx_personality_v0", &[])?,
            throw: declare("pebble_throw", void, &[string])?,
            exception: module.struct_type(&[ptr, int])?,
            clause: module.add_global("_ZTIPKc", ptr)?.into(),
            write: declare("write", size, &[int, string, size])?,
            begin_catch: declare("__cxa_begin_catch", string, &[ptr])?,
            end_catch: declare("__cxa_end_catch", void, &[])?,
        };

        let allocate = declare("__cxa_allocate_exception", string.pointer(), &[size])?;
        let raise = declare("__cxa_throw", void, &[ptr, ptr, ptr])?;
        runtime.throw.set_linkage(Linkage::Internal)?;
        runtime.throw.attributes().add(Attribute::NoReturn)?.add(Attribute::Cold)?;
        let b = Builder::at_end(runtime.throw.add_block("entry"));
        let thrown = b.call(allocate, &[size.const_int(string.size()?)?])?;
        b.store(runtime.throw.param(0)?, thrown)?;
        b.call(raise, &[thrown, runtime.clause, ptr.zero()?])?;
        b.unreachable()?;
        Ok(runtime)
    }

    /// Makes a string on the heap, as `printf` would print it.
    pub fn format(&self, b: &Builder<'m>, pattern: &str, args: &[Value<'m>]) -> Result<Value<'m>> {
        let string = b.module().i8().pointer();
        let slot = b.entry_alloca(string)?;
        b.call(self.asprintf, &[&[slot, b.module().add_string(pattern)], args].concat())?;
        b.load(string, slot)
    }

    /// Writes a string from [`format`](Self::format) to a file descriptor, and frees it.
    pub fn print(&self, b: &Builder<'m>, descriptor: i32, text: Value<'m>) -> Result<Value<'m>> {
        let len = b.call(self.strlen, &[text])?;
        b.call(self.write, &[b.module().constant(descriptor), text, len])?;
        b.call(self.free, &[text])
    }

    /// Ends the unwinding, and gives the string that was thrown.
    pub fn catch(&self, b: &Builder<'m>, exception: Value<'m>) -> Result<Value<'m>> {
        let message = b.call(self.begin_catch, &[b.extract_value(exception, 0)?])?;
        b.call(self.end_catch, &[])?;
        Ok(message)
    }

    /// Defines the C `main`, which runs the program's own and reports what that throws.
    pub fn define_entry(&self, program: Function<'m>) -> Result<()> {
        let module = program.module();
        let main = module.add_function("main", module.fn_type(module.i32(), &[])?)?;
        main.set_personality(self.personality)?;
        // Inlined into a function without debug info, it would lose its own.
        program.attributes().add(Attribute::NoInline)?;
        let [entry, done, failed] = ["entry", "done", "failed"].map(|name| main.add_block(name));

        let b = Builder::at_end(entry);
        b.invoke(program, &[], done, failed)?;

        b.move_to(done)?;
        b.ret(module.constant(0))?;

        b.move_to(failed)?;
        let message =
            self.catch(&b, b.landing_pad(self.exception, &[Clause::Catch(self.clause)])?)?;
        self.print(&b, STANDARD_ERROR, self.format(&b, "uncaught: %s\n", &[message])?)?;
        b.ret(module.constant(1))?;
        Ok(())
    }
}
