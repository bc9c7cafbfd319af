//! The GPU vendors' libraries, and the maths that AMD's relies on.

use std::fs;
use std::path::Path;
use std::process::Command;

use llvm_compat::translate::{Dialect, Format, Options, convert};

use crate::support::readers::{Subject, Verdict, assemble, check_all, full_run, quietly};
use crate::support::{output, project_path, succeed, tool, tool_prefix};

fn converted(release: u32, path: &Path) -> Verdict<Subject> {
    let subject = Subject::converted(release, &fs::read(path).unwrap())?;
    subject.verify()?;
    Ok(subject)
}

/// The assembly of a kernel with what it needs of the libraries, all converted for `release`.
fn link_and_compile(
    release: u32,
    kernel: &str,
    libraries: &[Subject],
    processor: &[&str],
) -> Verdict<String> {
    let kernel = Subject::converted(release, &assemble(22, kernel))?;
    let mut link = kernel.tool("llvm-link");
    link.args(libraries.iter().map(Subject::path)).args([
        "-only-needed",
        "-internalize",
        "-o",
        "-",
    ]);
    // It may warn that the triples differ.
    let linked = output(&mut link);
    if !linked.status.success() {
        return Err(String::from_utf8_lossy(&linked.stderr).into_owned());
    }
    let linked = Subject::new(release, &linked.stdout);
    let optimised = Subject::new(
        release,
        &succeed(linked.tool("opt").args(processor).args(["-O2", "-o", "-"])).stdout,
    );
    quietly(optimised.tool("llc").args(processor).args(["-o", "-"]))
}

fn has_each(assembly: &str, wanted: &[&str], unwanted: &[&str]) -> Verdict {
    let missing = wanted.iter().find(|word| !assembly.contains(**word));
    match (missing, unwanted.iter().find(|word| assembly.contains(**word))) {
        (Some(word), _) => Err(format!("the assembly lacks `{word}`")),
        (_, Some(word)) => Err(format!("the assembly has `{word}`")),
        _ => Ok(()),
    }
}

#[test]
fn a_kernel_compiles_with_rocms_libraries() {
    let folder = tool_prefix("rocm").join("lib/amdgcn/bitcode");
    // Each comes before those that it needs.
    let names = "hip opencl ocml ockl oclc_abi_version_400 oclc_correctly_rounded_sqrt_on \
        oclc_finite_only_off oclc_isa_version_906 oclc_unsafe_math_off oclc_wavefrontsize64_on";
    check_all([14, 15, 18].map(|release| (format!("on {release}"), release)), |release| {
        let convert = |name| converted(release, &folder.join(format!("{name}.bc")));
        let libraries: Vec<_> = names.split_whitespace().map(convert).collect::<Verdict<_>>()?;
        let kernel = include_str!("rocm-kernel.ll");
        let assembly = link_and_compile(release, kernel, &libraries, &["-mcpu=gfx906"])?;
        let wanted =
            ["v_ldexp_f32", "v_frexp_mant_f64", "v_rsq_f64", "v_readlane_b32", "v_dot4_i32_i8"];
        has_each(&assembly, &wanted, &["llvm.amdgcn", "@gotpcrel"])
    });
}

/// Its bitcode is older than LLVM 5, so a host rewrites it first, as the command line has it do.
#[test]
fn a_kernel_compiles_with_libdevice() {
    let libdevice = tool_prefix("nvvm-12.9").join("lib/libdevice.10.bc");
    let folder = tempfile::tempdir().unwrap();
    let mut cases = Vec::new();
    for (host, quick) in [(14, [11, 19, 22].as_slice()), (22, &[5, 7, 14, 17, 21])] {
        let path = folder.path().join(format!("{host}.bc"));
        succeed(tool(&format!("llvm-{host}"), "opt").arg(&libdevice).arg("-o").arg(&path));
        let releases = (5..=23).filter(|release| full_run() || quick.contains(release));
        cases.extend(releases.map(|it| (format!("from {host} on {it}"), (path.clone(), it))));
    }
    check_all(cases, |(path, release)| {
        let (kernel, library) = (include_str!("libdevice-kernel.ll"), converted(release, &path)?);
        let has_tanh = release >= 11;
        let processor: &[_] =
            if has_tanh { &["-mcpu=sm_75", "-mattr=+ptx70"] } else { &["-mcpu=sm_60"] };
        let assembly = link_and_compile(release, kernel, &[library], processor)?;
        let wanted = [".entry k(", "ex2.approx", "fma.rn.f64", "tanh.approx.f32"];
        has_each(&assembly, &wanted[..3 + usize::from(has_tanh)], &[".extern"])
    });
}

/// The instructions are C functions here, which are as inexact as AMD's manuals allow.
#[test]
fn maths_for_old_amd_back_ends_is_accurate() {
    let bitcode = assemble(22, include_str!("amd-maths.ll"));
    let text = convert(&bitcode, Options::new(Dialect::llvm(14).unwrap()).format(Format::Text));
    let mut text = String::from_utf8(text.unwrap().into_bytes()).unwrap();
    for name in "amdgcn.rsq.f64 amdgcn.ldexp.f32 sqrt.f32 exp2.f32 log2.f32".split(' ') {
        text = text.replace(&format!("@llvm.{name}"), &format!("@{}", name.replace('.', "_")));
    }
    let for_the_cpu: Vec<_> = text.lines().filter(|line| !line.starts_with("target ")).collect();
    let mut linker = Command::new("cc");
    linker.arg(project_path("tests/intrinsics/amd-maths.c")).args(["-Wl,--no-as-needed", "-lm"]);
    Subject::new(14, for_the_cpu.join("\n").as_bytes())
        .prints("-O0", linker, "accurate\n")
        .unwrap();
}
