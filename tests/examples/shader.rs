//! The batched shader beside its scalar reference, and the handle kernel on a CPU and for NVPTX.

use std::fs;
use std::os::fd::AsRawFd;

use llvm_compat::{Jit, OptLevel, TargetOptions};

use crate::shading::fenced::Fenced;
use crate::shading::scene::Scene;
use crate::shading::{batched, handles, reference};
use crate::support::{nvvm, succeed, tool};

/// Random masks, then a batch with no lane, one with all, and a last one that is not full.
fn scene() -> Scene {
    let mut scene = Scene::random(16 * 40, 7);
    let shaded: Vec<_> = scene.points.iter().copied().filter(Option::is_some).take(19).collect();
    scene.points.extend([None; 16].into_iter().chain(shaded));
    scene
}

/// A native CPU may have instructions for gather and scatter; for the baseline, LLVM branches.
fn check_width<const WIDTH: usize>() {
    let scene = scene();
    let expected = reference::render(&scene, WIDTH);
    for cpu in [TargetOptions::native(), TargetOptions::new()] {
        for level in [OptLevel::O0, OptLevel::O2] {
            let options = cpu.clone().opt_level(level);
            let jit = Jit::with_options(&options).unwrap();
            let image = batched::render::<WIDTH>(&scene, jit, level).unwrap();
            assert_eq!(image, expected, "{options:?}");
        }
    }
}

#[test]
fn four_lanes_equal_the_reference() {
    check_width::<4>();
}

#[test]
fn eight_lanes_equal_the_reference() {
    check_width::<8>();
}

#[test]
fn sixteen_lanes_equal_the_reference() {
    check_width::<16>();
}

#[test]
fn nothing_can_be_read_at_a_fence() {
    let array = Fenced::new(&[1.0_f32; 3]);
    let (_reader, writer) = std::io::pipe().unwrap();
    // SAFETY: the kernel checks the address.
    let send = |index| unsafe { libc::write(writer.as_raw_fd(), array.address(index).cast(), 4) };
    assert_eq!(send(2), 4);
    assert_eq!(send(3), -1);
    assert_eq!(std::io::Error::last_os_error().raw_os_error(), Some(libc::EFAULT));
}

#[test]
fn a_handle_is_an_integer_and_a_string() {
    let extensions = handles::extensions(&[c"textures/oak.png", c"plain", c"", c"a.tar.gz"]);
    assert_eq!(extensions.unwrap(), [c"png", c"", c"", c"tar.gz"]);
}

#[test]
fn ptxas_takes_the_handle_kernel() {
    let ptx = handles::ptx().unwrap();
    assert_eq!(nvvm::entries(&ptx), ["to_extension"]);
    for part in ["%tid.x", "ld.global.", "st.global."] {
        assert!(ptx.contains(part), "no {part} in:\n{ptx}");
    }
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("kernel.ptx"), ptx).unwrap();
    succeed(tool("nvvm-12.9", "ptxas").args(["-arch=sm_75", "kernel.ptx"]).current_dir(&folder));
}
