//! Wherever people send OUT: it ends up whole, or as it was.

use std::fs::{self, File, Permissions};
use std::net::Shutdown;
use std::os::fd::{FromRawFd, OwnedFd};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::net::UnixStream;
use std::process::Stdio;
use std::ptr;

use crate::scratch::{ANSWER_STATUS, Scratch, assert_fails};
use crate::support::{output, stdout, succeed};

#[test]
fn the_output_may_be_the_input_and_keeps_its_permissions() {
    let scratch = Scratch::with_answer();
    fs::set_permissions(scratch.path("in.bc"), Permissions::from_mode(0o640)).unwrap();
    scratch.bytes_from("convert in.bc --to 7 -o in.bc");
    assert_eq!(scratch.status_on("llvm-7", "in.bc"), ANSWER_STATUS);
    let script = r#"umask 002; "$0" convert in.bc --to 7 -o new.bc; stat -c %a in.bc new.bc"#;
    assert_eq!(stdout(&mut scratch.shell(script)), "640\n664\n");
    assert_eq!(scratch.listing(), ["in.bc", "new.bc"]);
}

#[test]
fn a_symbolic_link_is_followed() {
    let scratch = Scratch::with_answer();
    fs::create_dir(scratch.path("links")).unwrap();
    symlink("../real.bc", scratch.path("links/out.bc")).unwrap();
    // First it dangles, and then it does not.
    for dialect in [14, 7] {
        scratch.bytes_from(&format!("convert in.bc --to {dialect} -o links/out.bc"));
        assert!(scratch.path("links/out.bc").is_symlink());
        assert_eq!(scratch.json_from("info real.bc --json")["llvm_major"], dialect);
    }
}

#[test]
fn pipes_and_open_descriptors_are_written_not_replaced() {
    let scratch = Scratch::with_answer();
    let expected = scratch.bytes_from("convert in.bc --to 7");
    let script = r#"
        mkfifo pipe; "$0" convert in.bc --to 7 -o pipe & cat pipe; wait; test -p pipe
        echo -n before >log; "$0" convert in.bc --to 7 -o /dev/stdout >>log"#;
    assert_eq!(succeed(&mut scratch.shell(script)).stdout, expected);
    assert_eq!(scratch.read("log"), [&b"before"[..], &expected].concat());
}

#[test]
fn a_refusal_leaves_the_old_file() {
    let scratch = Scratch::new();
    let scalable =
        "define <vscale x 2 x i32> @widen(<vscale x 2 x i32> %x) { ret <vscale x 2 x i32> %x }";
    scratch.assemble("llvm-22", scalable, "in.bc");
    scratch.write("out.bc", "old");
    let mut convert = scratch.command("convert in.bc --to 7 -o out.bc");
    assert_fails(&mut convert, 1, &["in.bc: ", "scalable", "widen", "9"]);
    assert_eq!((scratch.read("out.bc"), scratch.listing().len()), (b"old".to_vec(), 2));
}

#[test]
fn running_out_of_room_leaves_the_old_file() {
    let scratch = Scratch::new();
    scratch.assemble(
        "llvm-22",
        &format!("@big = global [9000 x i8] c\"{}\"", "x".repeat(9000)),
        "in.bc",
    );
    scratch.write("out.bc", "old");
    let mut one_kib_of_room = scratch.shell(r#"ulimit -f 1; "$0" convert in.bc --to 7 -o out.bc"#);
    assert_fails(&mut one_kib_of_room, 1, &["cannot write out.bc: File too large"]);
    assert_eq!((scratch.read("out.bc"), scratch.listing().len()), (b"old".to_vec(), 2));

    let full = File::options().write(true).open("/dev/full").unwrap();
    assert_fails(scratch.command("convert in.bc --to 7").stdout(full), 1, &["No space left"]);
}

#[test]
fn a_kill_leaves_the_old_file_or_the_new() {
    let scratch = Scratch::new();
    let size = 1 << 20;
    scratch.assemble(
        "llvm-22",
        &format!("@big = global [{size} x i8] c\"{}\"", "x".repeat(size)),
        "in.bc",
    );
    let new = scratch.bytes_from("convert in.bc --to 7");
    for _ in 0..5 {
        scratch.write("out.bc", "old");
        let mut child = scratch.command("convert in.bc --to 7 -o out.bc").spawn().unwrap();
        // An unnamed file shows as "deleted" while it is being written.
        let descriptors = format!("/proc/{}/fd", child.id());
        let is_writing = || {
            let open = fs::read_dir(&descriptors).into_iter().flatten().flatten();
            let mut targets = open.filter_map(|entry| fs::read_link(entry.path()).ok());
            targets.any(|path| path.starts_with(scratch.path("")) && !path.ends_with("in.bc"))
        };
        while child.try_wait().unwrap().is_none() && !is_writing() {}
        child.kill().unwrap();
        child.wait().unwrap();
        for name in scratch.listing().iter().filter(|name| *name != "in.bc") {
            let contents = scratch.read(name);
            assert!(contents == b"old" || contents == new, "{name} is half written");
        }
    }
}

#[test]
fn a_place_that_cannot_be_written_is_named() {
    let scratch = Scratch::with_answer();
    symlink("loop", scratch.path("loop")).unwrap();
    let cases = [
        ("gone/out.bc", "cannot write gone/out.bc: there is no folder gone"),
        (".", "it is a directory"),
        ("gone/", "cannot write gone/"),
        ("loop", "symbolic links"),
    ];
    for (name, cause) in cases {
        assert_fails(scratch.command("convert in.bc --to 7 -o").arg(name), 1, &[cause]);
    }
    assert_eq!(scratch.listing(), ["in.bc", "loop"]);
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let scratch = Scratch::with_answer();
    for arguments in ["convert in.bc --to 7", "info", "completions bash"] {
        let (reader, writer) = UnixStream::pair().unwrap();
        // Unlike closing a pipe, this also holds for a copy that another test's child has inherited.
        reader.shutdown(Shutdown::Both).unwrap();
        let result = output(scratch.command(arguments).stdout(OwnedFd::from(writer)));
        assert_eq!((result.status.code(), result.stderr), (Some(141), vec![]));
    }
}

/// The two ends of a new terminal: ours and the program's.
fn terminal() -> (File, Stdio) {
    let (mut ours, mut theirs) = (0, 0);
    // SAFETY: The optional arguments are null, and on success both descriptors are new and ours.
    unsafe {
        assert_eq!(
            libc::openpty(&mut ours, &mut theirs, ptr::null_mut(), ptr::null(), ptr::null()),
            0
        );
        (File::from_raw_fd(ours), Stdio::from_raw_fd(theirs))
    }
}

#[test]
fn a_terminal_gets_text_but_no_bitcode() {
    let scratch = Scratch::with_answer();
    for destination in ["", "-o /dev/stdout"] {
        let (_open, screen) = terminal();
        let mut convert = scratch.command(&format!("convert in.bc --to 7 {destination}"));
        assert_fails(convert.stdout(screen), 2, &["terminal", "-o FILE", "--emit ll"]);
    }
    let (_open, screen) = terminal();
    succeed(scratch.command("convert in.bc --to 7 --emit ll").stdout(screen));
}
