//! LLVM's own test files of the bitcode format, from the folder that `LLVM_COMPAT_BITCODE_SUITE`
//! names. Each comes out valid or is refused by name.

#[path = "../support/mod.rs"]
mod support;

use self::support::readers;
use std::path::PathBuf;
use std::{env, fs};

use llvm_compat::ErrorKind;
use llvm_compat::translate::{Dialect, Options, convert, inspect};
use readers::{Subject, assemble, check_all, host_modes};
use support::same_module::text_reads_as_bitcode;
use support::{succeed, tool};

/// How the names of refused files start, the release that refuses them, and the construct named.
const REFUSED: &[(&str, u32, &str)] = &[
    ("arm-bf16-upgrade", 7, "the type `bfloat`"),
    ("compatibility-as-of-llvm", 7, "a scalable vector"),
    ("compatibility-as-of-llvm", 14, "the unknown intrinsic `llvm.instrprof_increment`"),
    ("metadata.3.5", 7, "the unknown intrinsic `llvm.bar`"),
    ("metadata.3.5", 14, "the unknown intrinsic `llvm.bar`"),
    ("vscale", 7, "a scalable vector"),
];

fn folder() -> PathBuf {
    env::var_os("LLVM_COMPAT_BITCODE_SUITE").expect("LLVM_COMPAT_BITCODE_SUITE is not set").into()
}

/// Converts each file for 7 and for 14, after `prepare` has had its way with it.
fn each_file_verifies_or_is_refused(prepare: impl Fn(Vec<u8>) -> Vec<u8> + Sync) {
    let paths = fs::read_dir(folder()).unwrap().map(|entry| entry.unwrap().path());
    let cases = paths.flat_map(|path| {
        let name = path.file_name().unwrap().display().to_string();
        [7, 14]
            .map(|release| (format!("{name} on {release}"), (name.clone(), path.clone(), release)))
    });
    check_all(cases, |(name, path, release)| {
        let refused = REFUSED.iter().find(|row| name.starts_with(row.0) && release == row.1);
        match (Subject::converted(release, &prepare(fs::read(path).unwrap())), refused) {
            (Err(message), Some(row)) if message.contains(row.2) => Ok(()),
            (Ok(_), Some(_)) => Err("it is listed as refused".to_owned()),
            (subject, _) => subject?.verify(),
        }
    });
}

/// What a host of that release makes of the file.
fn through(release: u32, bitcode: &[u8]) -> Vec<u8> {
    // Unlike `opt`, it does not parse the made-up assembly that some files have.
    succeed(Subject::new(release, bitcode).tool("llvm-modextract").args(["-n", "0", "-o", "-"]))
        .stdout
}

#[test]
fn files_as_they_are() {
    let is_too_old = |bitcode: &[u8]| {
        convert(bitcode, Dialect::llvm(22).unwrap())
            .is_err_and(|error| error.kind() == ErrorKind::NeedsHost)
    };
    each_file_verifies_or_is_refused(|bitcode| {
        if is_too_old(&bitcode) { through(14, &bitcode) } else { bitcode }
    });
}

#[test]
fn files_as_llvm_22_writes_them() {
    each_file_verifies_or_is_refused(|bitcode| through(22, &bitcode));
}

#[test]
fn text_reads_as_the_bitcode_that_it_is_printed_from() {
    let paths = fs::read_dir(folder()).unwrap().map(|entry| entry.unwrap().path());
    check_all(paths.map(|path| (path.display().to_string(), path)), |path| {
        let bitcode = fs::read(path).unwrap();
        // Some files are newer than LLVM 14.
        let major = inspect(&bitcode).unwrap().llvm_major();
        let mut releases = [14, 22].into_iter().filter(|&release| major <= Some(release));
        releases.try_for_each(|release| text_reads_as_bitcode(release, &bitcode))
    });
}

/// The files that have one of everything misspell the name of an intrinsic.
const MISSPELT: &str = "llvm.instrprof_";

#[test]
fn one_of_everything_converts_with_the_vendor_option() {
    let cases = [17, 18, 19].map(|release| (format!("as of {release}"), release));
    check_all(cases, |release| {
        let file =
            fs::read(folder().join(format!("compatibility-as-of-llvm-{release}.bc"))).unwrap();
        let options = Options::new(Dialect::llvm(14).unwrap()).vendor_intrinsics(MISSPELT);
        Subject::new(14, &convert(&file, options).map_err(|error| error.to_string())?).verify()
    });
}

/// The host reads those that are too old for the translator.
#[cfg(all(feature = "llvm", feature = "cli"))]
#[test]
fn every_file_converts_through_the_command_line() {
    let paths = fs::read_dir(folder()).unwrap().map(|entry| entry.unwrap().path());
    check_all(paths.map(|path| (path.display().to_string(), path)), |path| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_llvm-compat"));
        command.args(["convert", "--quiet", "--to", "14", "--vendor-intrinsics", MISSPELT]);
        let ran = support::output(command.args(["--vendor-intrinsics", "llvm.bar"]).arg(path));
        if !ran.status.success() {
            return Err(String::from_utf8_lossy(&ran.stderr).into_owned());
        }
        Subject::new(14, &ran.stdout).verify()
    });
}

#[test]
fn one_of_everything_verifies_on_every_host() {
    let file = folder().join("compatibility-as-of-llvm-17.bc");
    let text = succeed(tool("llvm-22", "llvm-dis").arg(file).args(["-o", "-"])).stdout;
    let text = String::from_utf8(text).unwrap().replace("@llvm.instrprof_increment", "@increment");
    let bitcode = assemble(22, &text);
    let cases = host_modes().into_iter().map(|mode| (format!("on {}, {}", mode.0, mode.1), mode));
    check_all(cases, |(release, pointers)| {
        Subject::converted_with(release, pointers, &bitcode)?.verify()
    });
}
