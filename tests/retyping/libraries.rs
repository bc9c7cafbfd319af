//! Libraries of many styles come out with about the casts that clang 14 writes for them.
//! `--nocapture` shows the counts. A quick run has only the first library.
//!
//! Each file is compiled and converted alone, as in a build. Inference is tuned on [`TUNING`] only:
//! whoever studies the output for a library of [`HELD_OUT`] moves it there and adds a new one.

use std::fs;

use crate::corpus::cached;
use crate::count::Casts;
use crate::readers::{Subject, full_run};
use crate::support::{succeed, tool, tool_prefix};
use crate::{converted, dialect, typed_text};

/// A library of `ci/tools/libraries.sh`, with some of its files and the options that they need.
struct Library {
    name: &'static str,
    files: &'static str,
    options: &'static str,
}

const fn library(name: &'static str, files: &'static str, options: &'static str) -> Library {
    Library { name, files, options }
}

/// Both halves have the same styles in the same order. In C: two codecs, a parser, numerics and
/// containers. In C++: a codec, a parser, numerics and containers.
const TUNING: [Library; 9] = [
    library(
        "zlib",
        "deflate.c inflate.c inffast.c inftrees.c trees.c crc32.c gzread.c",
        "-DHAVE_UNISTD_H",
    ),
    library("lz4", "lz4.c lz4hc.c lz4frame.c xxhash.c", ""),
    library("expat", "xmlparse.c xmltok.c xmlrole.c", "-DHAVE_MEMMOVE -DXML_DTD -DXML_NS"),
    library("qhull", "geom_r.c geom2_r.c merge_r.c poly_r.c qset_r.c", ""),
    library("lmdb", "mdb.c midl.c", ""),
    library("meshoptimizer", "indexcodec.cpp vertexcodec.cpp simplifier.cpp clusterizer.cpp", ""),
    library("wabt", "wast-parser.cc binary-reader.cc", ""),
    library(
        "box2d",
        "Box2D/Collision/b2CollideEdge.cpp Box2D/Collision/b2Distance.cpp \
         Box2D/Collision/b2DynamicTree.cpp Box2D/Dynamics/b2Island.cpp Box2D/Dynamics/b2World.cpp",
        "",
    ),
    library(
        "leveldb",
        "db/version_set.cc db/memtable.cc util/cache.cc",
        "-Iinclude -DLEVELDB_PLATFORM_POSIX -DLEVELDB_IS_BIG_ENDIAN=0",
    ),
];

const HELD_OUT: [Library; 9] = [
    library("bzip2", "bzlib.c blocksort.c compress.c decompress.c huffman.c", ""),
    library(
        "zstd",
        "compress/zstd_compress.c compress/huf_compress.c compress/zstd_ldm.c \
         decompress/zstd_decompress.c common/fse_decompress.c",
        "-DZSTD_NO_INTRINSICS",
    ),
    library("oniguruma", "regparse.c regcomp.c regexec.c st.c", ""),
    library(
        "opus",
        "celt/bands.c celt/celt_decoder.c celt/celt_encoder.c celt/kiss_fft.c celt/mdct.c \
         celt/pitch.c silk/NSQ.c",
        "-Iinclude -Icelt -Isilk -DOPUS_BUILD -DVAR_ARRAYS -DHAVE_LRINTF",
    ),
    library("croaring", "roaring.c", "-DROARING_DISABLE_X64"),
    library("snappy", "snappy.cc snappy-sinksource.cc snappy-c.cc", ""),
    library("hunspell", "affixmgr.cxx hashmgr.cxx", ""),
    library("clipper", "clipper.cpp", ""),
    library("imgui", "imgui.cpp imgui_draw.cpp", "-DIMGUI_DISABLE_SSE"),
];

impl Library {
    /// The bitcode of each file.
    fn compiled(&self, compiler: &str, level: &str) -> impl Iterator<Item = Vec<u8>> {
        let folder = tool_prefix("libraries").join(self.name);
        self.files.split_whitespace().map(move |file| {
            // Both compilers get the same language and the same C++ headers.
            let standard = if file.ends_with(".c") { "-std=gnu11" } else { "-std=gnu++17" };
            let mut options = vec![level, standard, "--gcc-toolchain=/usr", "-w", "-I.", file];
            options.extend(self.options.split_whitespace());
            let stem = file.rsplit('/').next().unwrap();
            let name = format!("{}-{stem}-{compiler}{level}.bc", self.name);
            let path = cached(&name, (fs::read(folder.join(file)).unwrap(), &options), |output| {
                let mut clang = tool(compiler, "clang");
                clang.current_dir(&folder).args(&options);
                succeed(clang.args(["-c", "-emit-llvm", "-o"]).arg(output));
            });
            fs::read(path).unwrap()
        })
    }

    /// Our casts over clang 14's, at `-O0`.
    fn ratio(&self) -> f64 {
        let as_written = |release: u32| -> Casts {
            let text = |bitcode: Vec<u8>| Subject::new(release, &bitcode).disassemble().unwrap();
            self.compiled(&format!("clang-{release}"), "-O0").map(|it| Casts::of(&text(it))).sum()
        };
        let (ours, theirs) = (self.casts("-O0"), as_written(14));
        // Both compilers write a zero GEP where the source names a first field or element.
        let common = as_written(22).total();
        let ratio = |less| (ours.total() - less) as f64 / (theirs.total() - less) as f64;
        println!("{} at -O0: {ours}; clang 14 writes {theirs}", self.name);
        println!(
            "  ratio {:.2}, or {:.2} without the {common} of the input",
            ratio(0),
            ratio(common)
        );
        ratio(0)
    }

    fn casts(&self, level: &str) -> Casts {
        self.compiled("clang-22", level).map(|it| Casts::of(&typed_text(&it))).sum()
    }
}

#[test]
fn libraries_have_about_the_casts_of_clang_14() {
    let mut halves = vec![(&TUNING[..1], 1.0, 1.0)];
    if full_run() {
        halves = vec![(&TUNING, 1.0, 0.85), (&HELD_OUT, 2.0, 1.25)];
    }
    for (libraries, worst, median) in halves {
        let mut ratios: Vec<_> = libraries.iter().map(Library::ratio).collect();
        ratios.sort_by(f64::total_cmp);
        assert!(ratios.iter().all(|&ratio| ratio <= worst), "{ratios:?}");
        assert!(ratios[ratios.len() / 2] <= median, "{ratios:?}");
    }
}

#[test]
fn optimised_libraries_have_few_casts() {
    let mut halves = vec![(&TUNING[..1], 750)];
    if full_run() {
        halves = vec![(&TUNING, 19_500), (&HELD_OUT, 26_500)];
    }
    for (libraries, limit) in halves {
        let casts: Casts = libraries.iter().map(|library| library.casts("-O2")).sum();
        println!("{} libraries from {} on, at -O2: {casts}", libraries.len(), libraries[0].name);
        assert!(casts.total() <= limit);
    }
}

#[test]
fn llvm_7_accepts_the_libraries() {
    for library in TUNING.iter().chain(&HELD_OUT).take(if full_run() { usize::MAX } else { 1 }) {
        for bitcode in library.compiled("clang-22", "-O0") {
            converted(&bitcode, 7, dialect(7)).unwrap();
        }
    }
}
