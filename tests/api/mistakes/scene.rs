//! A half-built program with one of everything that a mistake needs.

use llvm_compat::debug::{Language, Scope, Unit};
use llvm_compat::{
    Attribute, Block, Builder, Function, Global, Instruction, Jit, Linkage, Module, Phi, Result,
    Type, Value,
};

use crate::harness::define;

pub struct Scene<'m> {
    pub callee: Function<'m>,
    pub callee_scope: Scope<'m>,
    pub of_callee: Value<'m>,
    pub unit: Unit<'m>,
    /// A function of another module.
    pub stranger: Function<'m>,
    pub global: Global<'m>,
    /// A struct without fields.
    pub unknown: Type<'m>,

    pub entry: Block<'m>,
    /// An empty block.
    pub last: Block<'m>,
    pub int: Value<'m>,
    pub float: Value<'m>,
    pub flag: Value<'m>,
    pub ints: Value<'m>,
    pub raw: Value<'m>,
    pub varying: Value<'m>,
    pub pair: Value<'m>,
    pub lanes: Value<'m>,
    pub mask: Value<'m>,

    pub phi: Phi<'m>,
    pub sum: Instruction<'m>,
    pub store: Instruction<'m>,
    pub field: Instruction<'m>,
    pub call: Value<'m>,
    pub erased: Instruction<'m>,
    pub before_erased: Builder<'m>,
    pub erased_block: Block<'m>,
}

impl<'m> Scene<'m> {
    /// The builder stands at the end of the block `body` of `main`.
    pub fn build(m: &'m Module, other: &'m Module) -> Result<(Self, Builder<'m>)> {
        let (callee, b, [of_callee]) = define("callee", m.i32(), [m.i32()])?;
        callee.attributes().add(Attribute::NoInline)?;
        let unit = m.add_debug_unit("scene.c", Language::C)?;
        let callee_scope =
            unit.describe_function(callee, unit.file().name_at("callee", 1), None, &[])?;
        b.ret(b.neg(of_callee.named("theirs"))?)?;
        let global = m.add_global("global", m.i32())?;
        global.set_initializer(m.constant(0))?;
        global.set_linkage(Linkage::Internal)?;

        let (main, b, [ints, raw, int, float]) =
            define("main", m.i32(), [m.i32().pointer(), m.ptr(), m.i32(), m.f32()])?;
        let (entry, [body, last, erased_block]) =
            (b.block(), ["body", "last", "gone"].map(|name| main.add_block(name)));
        erased_block.erase()?;
        b.br(body)?;
        b.move_to(body)?;
        let phi = b.phi(m.i32())?;
        phi.add_incoming(int, entry)?;
        let sum = b.add(phi, int)?.named("sum");
        let erased = Instruction::try_from(b.mul(int, int)?)?;
        let before_erased = Builder::before(erased)?;
        erased.erase()?;
        let pair = b.aggregate(m.struct_type(&[m.i32(), m.f32()])?, &[int, float])?;
        let lanes = b.splat(m.i32().vector(4)?, int)?;
        let scene = Self {
            callee,
            callee_scope,
            of_callee,
            unit,
            stranger: define("stranger", other.i32(), [])?.0,
            global,
            unknown: m.add_struct("unknown")?,
            entry,
            last,
            int: int.named("int"),
            float,
            flag: b.is_null(int)?.named("flag"),
            ints: ints.named("ints"),
            raw,
            varying: b.alloca(lanes.ty())?,
            pair,
            lanes,
            mask: b.is_null(lanes)?,
            phi,
            sum: sum.try_into()?,
            store: b.store(sum, ints)?.try_into()?,
            field: b.struct_gep(pair.ty(), b.alloca(pair.ty())?, 1)?.try_into()?,
            call: b.call(callee, &[sum])?,
            erased,
            before_erased,
            erased_block,
        };
        Ok((scene, b))
    }

    pub fn finish(&self, b: &Builder<'m>) -> Result<()> {
        b.br(self.last)?;
        Builder::at_end(self.last).ret(self.call).map(drop)
    }
}

/// Runs a module whose scene was finished.
pub fn run(module: Module) -> Result<()> {
    let (jit, mut stored) = (Jit::new()?, 0);
    jit.add(module)?;
    let main = jit.function::<extern "C" fn(*mut i32, *const u8, i32, f32) -> i32>("main")?;
    // SAFETY: it writes one `i32` through the first pointer.
    let result = unsafe { main.call(&raw mut stored, std::ptr::null(), 21, 0.0) };
    assert_eq!((stored, result), (42, -42));
    Ok(())
}
