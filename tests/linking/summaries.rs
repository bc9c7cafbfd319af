//! ThinLTO stays ThinLTO: the summaries are those of the release's own `opt`, and its linker acts
//! rightly on them.

use std::collections::{BTreeSet, HashMap};
use std::fs;

use crate::mentions::assert_mentions;
use crate::scratch::{Scratch, assert_fails};
use crate::steps::sample_or;
use crate::support::readers::{check_all, full_run};
use crate::support::{project_path, tool_prefix};

const CALLEE: &str = "int triple(int x) { return 3 * x; }";
const CALLER: &str =
    "int triple(int); int main(int argc, char **argv) { return triple(argc) - 3; }";
const LINK: &str = "-flto=thin -O2 -fuse-ld=lld -o program";

/// The entries of a file's summary, with names for numbers and with lists in a fixed order.
fn entries(scratch: &Scratch, release: u32, file: &str) -> BTreeSet<String> {
    let text = scratch.run(&format!("llvm-{release}"), &format!("llvm-dis {file} -o -"));
    let lines: Vec<_> = text.lines().filter(|line| line.starts_with('^')).collect();
    let names: HashMap<_, _> = (lines.iter())
        .filter_map(|line| Some((line[1..].split(' ').next()?, line.split('"').nth(1)?)))
        .collect();
    let with_names = |line: &str| -> String {
        let mut parts = line.split('^');
        let start = parts.next().unwrap().to_owned();
        parts.fold(start, |all, part| {
            let (number, rest) = part.split_at(part.find([',', ')']).unwrap());
            all + names.get(number).unwrap_or(&"") + rest
        })
    };
    let entries =
        lines.iter().filter(|line| line.contains("summaries:") || line.contains(" = typeid"));
    let normal = |line: &&str| {
        let line = with_names(line.split_once(" = ").unwrap().1).replace(", tail: 1", "+tail");
        let line = line.replace("refs: (", "(").replace("calls: (", "(").replace(['(', ')'], "");
        let line = line.split(" ; guid").next().unwrap().replace(file, "");
        let mut items: Vec<_> = line.split(", ").collect();
        items[1..].sort();
        items.join(", ")
    };
    entries.map(normal).collect()
}

/// Compares the summary of `new.o`, once it is converted, with what the release computes for that.
fn compare_with_opt(scratch: &Scratch, release: u32) -> Result<(), String> {
    scratch.convert(&format!("new.o --to {release} -o ours.bc"));
    scratch.run(&format!("llvm-{release}"), "opt -module-summary ours.bc -o theirs.bc");
    let [ours, theirs] = ["ours.bc", "theirs.bc"].map(|file| entries(scratch, release, file));
    assert!(!theirs.is_empty());
    // Later releases learnt not to import a function whose labels are taken.
    let is_stricter = |entry: &&String| release < 14 && entry.contains("by_label");
    let [only_ours, only_theirs] = [ours.difference(&theirs), theirs.difference(&ours)]
        .map(|only| only.filter(|entry| !is_stricter(entry)).take(2).collect::<Vec<_>>());
    if only_ours.is_empty() && only_theirs.is_empty() {
        return Ok(());
    }
    Err(format!("we write {only_ours:#?}\nand opt writes {only_theirs:#?}"))
}

#[test]
fn summaries_equal_those_of_the_releases_own_opt() {
    let input = |name: &str| project_path("tests/linking/inputs").join(name).display().to_string();
    let lua = tool_prefix("sources").join("lua/lvm.c").display().to_string();
    let builds = [
        format!("{} -O2 -flto=thin", input("kept.c")),
        format!("{} -O0 -g -flto=thin -fPIC -fsemantic-interposition", input("kept.c")),
        format!("{} -O2 -flto=full", input("kept.c")),
        format!("{} -O2 -flto=thin", input("words.cpp")),
        format!("{lua} -O1 -flto=thin -DLUA_USE_JUMPTABLE=0"),
    ];
    let producers = sample_or(["clang-22"], ["clang-22", "clang-23", "lto-14"]);
    let cases = producers.iter().flat_map(|&clang| {
        builds.iter().map(move |build| (format!("{clang} {build}"), (clang, build)))
    });
    check_all(cases, |(clang, build)| {
        let scratch = Scratch::new();
        scratch.run(clang, &format!("clang -c {build} -o new.o"));
        sample_or([12, 14, 19], 12..=23).into_iter().try_for_each(|release| {
            compare_with_opt(&scratch, release).map_err(|why| format!("for {release}, {why}"))
        })
    });
}

#[test]
fn the_linker_imports_from_a_converted_module() {
    let scratch = Scratch::new();
    scratch.compile(22, "callee.c", CALLEE, "-O2 -flto=thin");
    scratch.compile(14, "caller.c", CALLER, "-O2 -flto=thin");
    assert!(!scratch.convert("callee.o --to 14 -o callee.o -v").contains("ThinLTO"));
    scratch.run("lto-14", &format!("clang caller.o callee.o {LINK}"));
    scratch.printed_by("program");
    assert!(!scratch.code_of("program", "main").contains("triple"));

    scratch.run("llvm-14", "llvm-lto -thinlto-action=run -exported-symbol=main caller.o callee.o");
    let symbols = scratch.run("llvm-14", "llvm-nm caller.o.thinlto.o");
    assert!(symbols.contains("main") && !symbols.contains("triple"), "{symbols}");
}

#[test]
fn nothing_that_lives_is_stripped_or_copied() {
    let scratch = Scratch::new();
    scratch.take("kept.c");
    scratch.take("use_kept.c");
    for release in sample_or([14], [13, 14, 15, 16, 19]) {
        let old = format!("lto-{release}");
        for (kind, linker) in [("thin", "lld"), ("thin", "gold"), ("full", "lld")] {
            scratch.run("clang-22", &format!("clang -c -O2 -flto={kind} kept.c"));
            scratch.convert(&format!("kept.o --to {release} -o kept.o"));
            scratch.run(&old, &format!("clang use_kept.c kept.o {LINK} -fuse-ld={linker}"));
            let expected = "11 12 13 14 16 18 20 22 22 24 25 26\n";
            assert_eq!(scratch.printed_by("program"), expected, "{old} {kind} {linker}");
        }
    }
}

#[test]
fn the_resolver_of_an_ifunc_lives() {
    let scratch = Scratch::new();
    let source = r#"
        static int five(void) { return 5; }
        static void *choose(void) { return five; }
        int chosen(void) __attribute__((ifunc("choose")));
        int (*pointer)(void) = chosen;
        int triple(int x) { return chosen() + pointer() - 7 + __builtin_elementwise_max(x, 1) - 1; }"#;
    scratch.compile(22, "callee.c", source, "-O2 -g -flto=thin");
    scratch.write("caller.c", CALLER);
    for release in [16, 19] {
        scratch.convert(&format!("callee.o --to {release} -o old.o"));
        scratch.run(&format!("lto-{release}"), &format!("clang caller.c old.o {LINK}"));
        scratch.printed_by("program");
    }
}

#[test]
fn the_linkers_cache_notices_a_change() {
    let scratch = Scratch::new();
    let caller =
        "int printf(const char *, ...), triple(int); int main() { printf(\"%d\", triple(2)); }";
    scratch.compile(14, "caller.c", caller, "-O2 -flto=thin");
    let mut sizes = Vec::new();
    for (callee, printed) in [(CALLEE, "6"), (CALLEE, "6"), (&CALLEE.replace('3', "5"), "10")] {
        scratch.compile(22, "callee.c", callee, "-O2 -flto=thin");
        scratch.convert("callee.o --to 14 -o callee.o");
        scratch.run(
            "lto-14",
            &format!("clang caller.o callee.o {LINK} -Wl,--thinlto-cache-dir=cache"),
        );
        assert_eq!(scratch.printed_by("program"), printed);
        let files = fs::read_dir(scratch.path("cache")).unwrap().map(|it| it.unwrap().file_name());
        sizes.push(files.filter(|name| name.to_string_lossy().starts_with("llvmcache-")).count());
    }
    assert!(sizes[0] == 2 && sizes[1] == 2 && sizes[2] > 2, "{sizes:?}");
}

#[test]
fn before_12_and_in_text_the_summary_is_a_loss() {
    let scratch = Scratch::new();
    scratch.compile(22, "callee.c", CALLEE, "-O2 -flto=thin");
    for options in ["--to 11 -o out.bc", "--to 14 -o out.ll"] {
        assert_mentions(
            &scratch.convert(&format!("callee.o {options} -v")),
            &["the ThinLTO summary"],
        );
    }
    assert!(!scratch.run("llvm-11", "llvm-dis out.bc -o -").contains("^0 ="));
}

#[test]
fn virtual_calls_and_type_tests_stay_summarised() {
    let scratch = Scratch::new();
    scratch.take("shapes.cpp");
    let ways = [
        "-fwhole-program-vtables -fno-split-lto-unit",
        "-fwhole-program-vtables -fsplit-lto-unit",
        "-fsanitize=cfi-vcall -fno-sanitize-ignorelist",
    ];
    for (new, release) in sample_or([(22, 14)], [(22, 14), (22, 16), (22, 19), (23, 19)]) {
        for way in ways {
            for (ours, theirs) in [("FIRST", "SECOND"), ("SECOND", "FIRST")] {
                let options = format!("shapes.cpp -c -O2 -flto=thin -fvisibility=hidden {way}");
                scratch
                    .run(&format!("clang-{new}"), &format!("clang++ {options} -D{ours} -o new.o"));
                scratch.run(
                    &format!("lto-{release}"),
                    &format!("clang++ {options} -D{theirs} -o old.o"),
                );
                scratch.convert(&format!("new.o --to {release} -o ours.o"));
                scratch.run(&format!("lto-{release}"), &format!("clang++ old.o ours.o {LINK}"));
                assert_eq!(scratch.printed_by("program"), "3 4\n", "{new} to {release}: {way}");
                if way == ways[0] {
                    assert_eq!(compare_with_opt(&scratch, release), Ok(()));
                }
            }
        }
    }
    let options = format!("-c -O2 -flto=thin -fvisibility=hidden {} -DFIRST", ways[0]);
    scratch.run("clang-22", &format!("clang++ shapes.cpp {options}"));
    assert_fails(
        &mut scratch.command("convert shapes.o --to 11 -o out.o"),
        1,
        &["summary of vtables"],
    );
}

#[test]
fn lua_and_sqlite_link_from_their_files() {
    let (scratch, sources) = (Scratch::new(), tool_prefix("sources"));
    let lua = fs::read_dir(sources.join("lua")).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> =
        lua.filter(|path| path.extension().is_some_and(|it| it == "c")).collect();
    let (level, with_sqlite) = if full_run() { ("-O2", "-DWITH_SQLITE") } else { ("-O0", "") };
    files.extend(full_run().then(|| sources.join("sqlite/sqlite3.c")));
    let files: Vec<_> = files.iter().map(|path| path.display().to_string()).collect();
    scratch.run("clang-22", &format!("clang -c {level} -flto=thin {}", files.join(" ")));
    let objects = scratch.listing().join(" ");
    scratch.convert(&format!("{objects} --to 14 --out-dir ."));

    scratch.take("scripted.c");
    let headers = format!("-I{0}/lua -I{0}/sqlite", sources.display());
    scratch.run(
        "lto-14",
        &format!("clang scripted.c {with_sqlite} {headers} {objects} {LINK} {level} -lm"),
    );
    let expected = if full_run() { "1,4,9,16\n30\n" } else { "1,4,9,16\n" };
    assert_eq!(scratch.printed_by("program"), expected);
}
