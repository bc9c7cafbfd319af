//! A shader that works on a batch of points at once, as a shading-language compiler writes it.
//! It runs at three widths beside a scalar reference, and a kernel is compiled for NVPTX.

mod shading;

use std::ffi::CStr;

use llvm_compat::{Jit, OptLevel, Result};
use shading::scene::Scene;
use shading::{batched, handles, reference};

fn compare<const WIDTH: usize>(scene: &Scene) -> Result<()> {
    let image = batched::render::<WIDTH>(scene, Jit::new()?, OptLevel::O2)?;
    assert_eq!(image, reference::render(scene, WIDTH));
    println!("width {WIDTH}: {} colours equal the reference", image.colors.len());
    Ok(())
}

fn main() -> Result<()> {
    let scene = Scene::random(101, 1);
    compare::<4>(&scene)?;
    compare::<8>(&scene)?;
    compare::<16>(&scene)?;

    let names: [&CStr; 2] = [c"textures/oak.png", c"sky.exr"];
    println!("{names:?} end in {:?}", handles::extensions(&names)?);
    println!("{}", handles::ptx()?);
    Ok(())
}
