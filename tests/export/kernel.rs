//! The generator of `examples/kernel` serves the JIT, libNVVM and SPIR-V.

#[path = "../../examples/kernel/generator.rs"]
mod generator;

use generator::{Device, Particle, Step, generate};
use llvm_compat::translate::{Format, Options};
use llvm_compat::{Dialect, Jit, OptLevel, Target};

use crate::opencl::{Argument, Spirv};
use crate::readers::full_run;
use crate::support::nvvm::{Nvvm, entries};

const COUNT: i32 = 100;
const TIME: f32 = 0.3;

fn particles() -> Vec<Particle> {
    let particle = |i| Particle {
        position: (i as f32).sin(),
        velocity: (i as f32 * 1.7).cos() * 3.0,
        bounces: if i % 25 == 0 { i32::MAX } else { i },
    };
    (0..COUNT).map(particle).collect()
}

/// The particles after one step, and the most bounces.
fn on_the_cpu(level: OptLevel) -> (Vec<Particle>, i32) {
    let (jit, mut module) = (Jit::new().unwrap(), generate(Device::Cpu).unwrap());
    module.optimize(&Target::host().unwrap(), level).unwrap();
    jit.add(module).unwrap();
    let (mut particles, mut most) = (particles(), 0);
    let step = jit.function::<Step>("step").unwrap();
    // SAFETY: the kernel touches only `COUNT` particles and `most`.
    unsafe { step.call(particles.as_mut_ptr(), COUNT, TIME, &raw mut most) };
    (particles, most)
}

#[test]
fn it_runs_under_the_jit() {
    let moved = |Particle { position, velocity, bounces }| match velocity.mul_add(TIME, position) {
        free if free.abs() > 1.0 => Particle {
            position: 2_f32.copysign(free) - free,
            velocity: -velocity,
            bounces: bounces.saturating_add(1),
        },
        position => Particle { position, velocity, bounces },
    };
    let expected: Vec<_> = particles().into_iter().map(moved).collect();
    let turned = expected.iter().zip(particles()).filter(|(new, old)| new.velocity != old.velocity);
    assert!((10..90).contains(&turned.count()));
    for level in [OptLevel::O0, OptLevel::O2] {
        assert_eq!(on_the_cpu(level), (expected.clone(), i32::MAX));
    }
}

#[test]
fn it_runs_under_pocl_with_the_results_of_the_cpu() {
    let words = |particles: Vec<Particle>| -> Vec<u32> {
        let fields =
            |it: Particle| [it.position.to_bits(), it.velocity.to_bits(), it.bounces as u32];
        particles.into_iter().flat_map(fields).collect()
    };
    let bitcode = generate(Device::OpenCl).unwrap().export(Dialect::SPIR).unwrap();
    let (mut moved, mut most) = (words(particles()), [0]);
    let mut arguments = [
        Argument::Buffer(&mut moved),
        Argument::Scalar(COUNT as u32),
        Argument::Scalar(TIME.to_bits()),
        Argument::Buffer(&mut most),
    ];
    Spirv::translate(&bitcode).run("step", 32, 8, &mut arguments);
    let (expected, expected_most) = on_the_cpu(OptLevel::O0);
    assert_eq!((moved, most), (words(expected), [expected_most as u32]));
}

#[test]
fn it_passes_libnvvm_and_ptxas() {
    let module = generate(Device::Cuda).unwrap();
    for nvvm in Nvvm::MODERN {
        let all =
            nvvm.architectures.iter().flat_map(|&it| [(it, Format::Bitcode), (it, Format::Text)]);
        for (architecture, format) in all.take(if full_run() { usize::MAX } else { 1 }) {
            let output = module.export(Options::new(nvvm.dialect).format(format)).unwrap();
            let ptx = nvvm.compile(&output, architecture);
            assert_eq!(entries(&ptx), ["step"]);
            assert!(ptx.contains("%ctaid.x") && ptx.contains(".max.s32"), "{ptx}");
        }
    }
}
