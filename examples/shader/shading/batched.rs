//! The shader in IR, for a batch of points. A branch of the source becomes a narrower mask.

use llvm_compat::{
    Addresses, Builder, FloatPredicate, IntPredicate, Jit, Module, OptLevel, Reduction, Result,
    Type, Value,
};

use super::fenced::Fenced;
use super::scene::{Image, LAYERS, Point, Scene};

/// The parameters that are the same for every lane.
#[repr(C)]
struct Uniform {
    gain: f32,
    palette: *const f32,
    sums: *mut f32,
    latest: *mut f32,
}

/// The parameters that have a value for each lane.
#[repr(C, align(128))] // LLVM aligns a vector to its size.
struct Varying<const WIDTH: usize> {
    lights: [*const f32; WIDTH],
    /// The renderer keeps the address of each name as an integer.
    materials: [u64; WIDTH],
    texels: [u32; WIDTH],
    layers: [u32; WIDTH],
}

/// It takes a bit for each active lane, and last the place for the colours.
type Shade<const WIDTH: usize> =
    extern "C" fn(*const Uniform, *const Varying<WIDTH>, u32, *mut f32);

/// Defines a [`Shade`]. Whether an array is uniform or varying follows from the element type that
/// `gather` and `scatter` are given.
fn define_shade(module: &Module, width: u32) -> Result<()> {
    let (float, byte, int) = (module.f32(), module.i8(), module.i32());
    let (floats, ints, mask) =
        (float.vector(width)?, int.vector(width)?, module.i1().vector(width)?);
    let uniform = module.add_struct("Uniform")?;
    uniform.set_fields(&[float, float.pointer(), floats.pointer(), float.pointer()])?;
    let varying = module.add_struct("Varying")?;
    varying.set_fields(&[
        float.pointer().vector(width)?,
        module.i64().vector(width)?,
        ints,
        ints,
    ])?;
    let params = [uniform.pointer(), varying.pointer(), int, floats.pointer()];
    let shade = module.add_function("shade", module.fn_type(module.void(), &params)?)?;

    let b = Builder::at_end(shade.add_block("entry"));
    let [gain, palette, sums, latest] = load_fields(&b, uniform, shade.param(0)?)?;
    let [lights, materials, texels, layers] = load_fields(&b, varying, shade.param(1)?)?;
    let active = b.bitcast(b.trunc(shade.param(2)?, module.int(width)?)?, mask)?.named("active");

    let texel = b.gather(float, Addresses::indexed(palette, texels), active)?;
    let color = b.fmul(texel, b.splat(floats, gain)?)?;

    let names = b.coerce(materials, byte.pointer().vector(width)?)?;
    let initials = b.gather(byte, names, active)?;
    let is_metal = b.icmp(IntPredicate::Eq, initials, initials.ty().const_int(b'm')?)?;
    let shiny = b.and(active, is_metal)?.named("shiny");
    let color = b.select(shiny, b.fadd(color, b.gather(float, lights, shiny)?)?, color)?;

    let color = halve_while_above_one(&b, color, active)?;

    let has_layer = b.icmp(IntPredicate::Ult, layers, ints.const_int(LAYERS)?)?;
    let layered = b.and(active, has_layer)?.named("layered");
    let sums = Addresses::indexed(sums, layers);
    b.scatter(floats, b.fadd(b.gather(floats, sums, layered)?, color)?, sums, layered)?;
    b.scatter(float, color, Addresses::indexed(latest, layers), layered)?;

    b.masked_store(color, shade.param(3)?, active)?;
    b.ret_void()?;
    Ok(())
}

fn load_fields<'m>(b: &Builder<'m>, record: Type<'m>, at: Value<'m>) -> Result<[Value<'m>; 4]> {
    let whole = b.load(record, at)?;
    let field = |index| b.extract_value(whole, index);
    Ok([field(0)?, field(1)?, field(2)?, field(3)?])
}

/// A loop that goes on for as long as any lane does.
fn halve_while_above_one<'m>(
    b: &Builder<'m>,
    start: Value<'m>,
    active: Value<'m>,
) -> Result<Value<'m>> {
    let (function, before, floats) = (b.function()?, b.block(), start.ty());
    let [test, body, done] = ["test", "body", "done"].map(|name| function.add_block(name));
    b.br(test)?;

    b.move_to(test)?;
    let color = b.phi(floats)?.named("color");
    let is_above = b.fcmp(FloatPredicate::Ogt, color, floats.const_float(1.0)?)?;
    let looping = b.and(active, is_above)?.named("looping");
    b.cond_br(b.reduce(Reduction::Or, looping)?, body, done)?;

    b.move_to(body)?;
    let halved = b.select(looping, b.fmul(color, floats.const_float(0.5)?)?, color)?;
    b.br(test)?;
    color.add_incoming(start, before)?;
    color.add_incoming(halved, body)?;

    b.move_to(done)?;
    Ok(color.into())
}

/// Compiles the shader and runs it. Each lane that should be inactive is aimed at the fence after
/// its array, and so are the colours that the last batch lacks.
pub fn render<const WIDTH: usize>(scene: &Scene, jit: Jit, level: OptLevel) -> Result<Image> {
    let mut module = Module::new("shader");
    module.set_target(jit.target())?;
    define_shade(&module, WIDTH as u32)?;
    module.optimize(jit.target(), level)?;
    jit.add(module)?;
    let shade = jit.function::<Shade<WIDTH>>("shade")?;

    let blank = Image::blank(scene, WIDTH);
    let [palette, lights, colors, sums, latest] =
        [&scene.palette, &scene.lights, &blank.colors, &blank.sums, &blank.latest]
            .map(|values| Fenced::new(values));
    let uniform = Uniform {
        gain: scene.gain,
        palette: palette.address(0),
        sums: sums.address(0),
        latest: latest.address(0),
    };
    for (batch, points) in scene.points.chunks(WIDTH).enumerate() {
        let (varying, active) = pack::<WIDTH>(points, &palette, &lights);
        // SAFETY: the active lanes stay inside their arrays.
        unsafe { shade.call(&uniform, &varying, active, colors.address(batch * WIDTH)) };
    }
    Ok(Image { colors: colors.to_vec(), sums: sums.to_vec(), latest: latest.to_vec() })
}

/// The parameters of one batch, and the bits of its active lanes.
fn pack<const WIDTH: usize>(
    points: &[Option<Point>],
    palette: &[f32],
    lights: &[f32],
) -> (Varying<WIDTH>, u32) {
    let fence = lights.as_ptr_range().end;
    let mut varying = Varying {
        lights: [fence; WIDTH],
        materials: [fence.addr() as u64; WIDTH],
        texels: [palette.len() as u32; WIDTH],
        layers: [LAYERS as u32; WIDTH],
    };
    let mut active = 0;
    for (lane, point) in points.iter().enumerate() {
        let Some(point) = point else { continue };
        assert!(point.texel < palette.len());
        active |= 1 << lane;
        if point.material == c"metal" {
            varying.lights[lane] = &lights[point.light];
        }
        varying.materials[lane] = point.material.as_ptr().expose_provenance() as u64;
        varying.texels[lane] = point.texel as u32;
        varying.layers[lane] = point.layer as u32;
    }
    (varying, active)
}
