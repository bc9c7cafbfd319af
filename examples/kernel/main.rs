//! One kernel generator for the CPU, NVIDIA's libNVVM and SPIR-V.
//!
//! `cargo run --example kernel [FOLDER]` runs the kernel under the JIT, and writes it for the GPUs
//! into the folder, if one is given.

mod generator;

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use generator::{Device, Particle, Step, generate};
use llvm_compat::{Dialect, Jit};

fn main() -> Result<(), Box<dyn Error>> {
    let jit = Jit::new()?;
    jit.add(generate(Device::Cpu)?)?;
    let step = jit.function::<Step>("step")?;
    let mut particles =
        [0.25, -1.5, 3.0].map(|velocity| Particle { position: 0.0, velocity, bounces: 0 });
    let mut most_bounces = 0;
    for _ in 0..8 {
        // SAFETY: `step` touches only the three particles and `most_bounces`.
        unsafe { step.call(particles.as_mut_ptr(), 3, 0.25, &raw mut most_bounces) };
    }
    particles.iter().for_each(|particle| println!("{particle:?}"));
    println!("most bounces: {most_bounces}");

    let folder = env::args_os().nth(1).map(PathBuf::from);
    let gpus = [
        (Device::Cuda, Dialect::NVVM_1),
        (Device::Cuda, Dialect::NVVM_2),
        (Device::OpenCl, Dialect::SPIR),
    ];
    for (device, dialect) in gpus {
        let bitcode = generate(device)?.export(dialect)?;
        println!("{dialect}: {} bytes of bitcode", bitcode.len());
        if let Some(folder) = &folder {
            fs::create_dir_all(folder)?;
            fs::write(folder.join(format!("step.{dialect}.bc")), bitcode)?;
        }
    }
    Ok(())
}
