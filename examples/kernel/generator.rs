//! One generator for the kernel `step`, which moves particles between two walls.

use llvm_compat::{
    AtomicOp, AtomicOrdering, Builder, FloatPredicate, Function, IntPredicate, Linkage, Module,
    Result, Target, Type, Value,
};

/// The kernel's `%Particle`.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Particle {
    pub position: f32,
    pub velocity: f32,
    pub bounces: i32,
}

const POSITION: u32 = 0;
const VELOCITY: u32 = 1;
const BOUNCES: u32 = 2;

/// `step(particles, count, time, most_bounces)`
pub type Step = extern "C" fn(*mut Particle, i32, f32, *mut i32);

/// All that differs from one machine to another.
#[derive(Clone, Copy)]
pub enum Device {
    Cpu,
    Cuda,
    OpenCl,
}

impl Device {
    /// A triple is enough for a GPU, so the host LLVM needs no back end for it.
    fn configure(self, module: &Module) -> Result<()> {
        match self {
            Self::Cpu => return module.set_target(&Target::host()?),
            Self::Cuda => module.set_triple("nvptx64-nvidia-cuda")?,
            Self::OpenCl => module.set_triple("spir64-unknown-unknown")?,
        }
        module.set_data_layout("e-i64:64-v16:16-v32:32")
    }

    /// The type of a pointer into one of the kernel's buffers.
    fn buffer(self, element: Type<'_>) -> Result<Type<'_>> {
        match self {
            Self::Cpu | Self::Cuda => Ok(element.pointer()),
            Self::OpenCl => element.pointer_in(1),
        }
    }

    /// The number of this thread, and how many threads there are.
    fn threads<'m>(self, b: &Builder<'m>) -> Result<(Value<'m>, Value<'m>)> {
        let (module, int) = (b.module(), b.module().i32());
        match self {
            Self::Cpu => Ok((module.constant(0), module.constant(1))),
            Self::Cuda => {
                let read =
                    |name| b.intrinsic(&format!("llvm.nvvm.read.ptx.sreg.{name}.x"), int, &[]);
                let block_size = read("ntid")?;
                let first = b.add(b.mul(read("ctaid")?, block_size)?, read("tid")?)?;
                Ok((first, b.mul(read("nctaid")?, block_size)?))
            }
            Self::OpenCl => {
                let ask = |name| {
                    let built_in =
                        module.add_function(name, module.fn_type(module.i64(), &[int])?)?;
                    b.trunc(b.call(built_in, &[module.constant(0)])?, int)
                };
                Ok((ask("_Z13get_global_idj")?, ask("_Z15get_global_sizej")?))
            }
        }
    }
}

/// A module with the kernel [`Step`]. Any number of threads can share its work.
pub fn generate(device: Device) -> Result<Module> {
    let module = Module::new("particles");
    device.configure(&module)?;
    let particle = module.add_struct("Particle")?;
    particle.set_fields(&[module.f32(), module.f32(), module.i32()])?;
    define_step(device, particle, define_advance(device, particle)?)?;
    Ok(module)
}

/// `advance(particle, time)` moves one particle, which turns round at -1 and at 1, and returns
/// how often it has turned.
fn define_advance<'m>(device: Device, particle: Type<'m>) -> Result<Function<'m>> {
    let module = particle.module();
    let (int, float) = (module.i32(), module.f32());
    let ty = module.fn_type(int, &[device.buffer(particle)?, float])?;
    let advance = module.add_function("advance", ty)?;
    advance.set_linkage(Linkage::Internal)?;
    let (this, time) = (advance.param(0)?, advance.param(1)?);

    let b = Builder::at_end(advance.add_block("entry"));
    let field = |index| b.struct_gep(particle, this, index);
    let velocity = b.load(float, field(VELOCITY)?)?;
    let free = b.fma(velocity, time, b.load(float, field(POSITION)?)?)?;
    let is_outside = b.fcmp(FloatPredicate::Ogt, b.fabs(free)?, module.constant(1_f32))?;
    let mirrored = b.fsub(b.copysign(module.constant(2_f32), free)?, free)?;
    let bounces = b.sadd_saturating(b.load(int, field(BOUNCES)?)?, b.zext(is_outside, int)?)?;
    b.store(b.select(is_outside, mirrored, free)?, field(POSITION)?)?;
    b.store(b.select(is_outside, b.fneg(velocity)?, velocity)?, field(VELOCITY)?)?;
    b.store(bounces, field(BOUNCES)?)?;
    b.ret(bounces)?;
    Ok(advance)
}

fn define_step<'m>(device: Device, particle: Type<'m>, advance: Function<'m>) -> Result<()> {
    let (module, int) = (particle.module(), particle.module().i32());
    let params = [device.buffer(particle)?, int, module.f32(), device.buffer(int)?];
    let step = module.add_function("step", module.fn_type(module.void(), &params)?)?;
    step.mark_kernel()?;
    let (particles, count) = (step.param(0)?, step.param(1)?);
    let (time, most_bounces) = (step.param(2)?, step.param(3)?);
    let [entry, test, body, done] = ["entry", "test", "body", "done"].map(|it| step.add_block(it));

    let b = Builder::at_end(entry);
    let (first, stride) = device.threads(&b)?;
    b.br(test)?;

    b.move_to(test)?;
    let (i, most) = (b.phi(int)?, b.phi(int)?);
    i.add_incoming(first, entry)?;
    most.add_incoming(module.constant(0), entry)?;
    b.cond_br(b.icmp(IntPredicate::Slt, i, count)?, body, done)?;

    b.move_to(body)?;
    let bounces = b.call(advance, &[b.gep(particle, particles, &[i.into()])?, time])?;
    i.add_incoming(b.add(i, stride)?, body)?;
    most.add_incoming(b.smax(most, bounces)?, body)?;
    b.br(test)?;

    b.move_to(done)?;
    b.atomic_rmw(AtomicOp::SMax, most_bounces, most, AtomicOrdering::Relaxed)?;
    b.ret_void()?;
    Ok(())
}
