//! Several threads give what one does: the same bytes, report and errors.

use llvm_compat::translate::internals::{is_read_on_threads, on_threads};
use llvm_compat::translate::{Options, convert};

use crate::corpus::{self, CLANG_22_O0, CLANG_22_O2_G, Producer, Source};
use crate::readers::{Verdict, check_all, full_run};
use crate::samples::{SAMPLES, every_output, llvm};

pub fn agrees_with_one_thread(input: &[u8], options: &Options, threads: usize) -> Verdict {
    let outcome = |options| convert(input, options).map_err(|error| error.to_string());
    let alone = outcome(options.clone());
    let shared = outcome(on_threads(options.clone(), threads));
    if shared == alone {
        return Ok(());
    }
    Err(format!("for {options:?}, {threads} threads give {shared:?} and one gives {alone:?}"))
}

#[test]
fn samples_in_every_form() {
    let outputs = every_output();
    check_all(SAMPLES.iter().map(|sample| (sample.name.clone(), sample)), |sample| {
        let mut outputs = outputs.iter().zip((2..=4).cycle());
        outputs.try_for_each(|(options, count)| {
            agrees_with_one_thread(&sample.bitcode, options, count)
        })
    });
}

#[test]
fn programs_are_shared_out_and_come_out_the_same() {
    let typed = Producer { compiler: "clang-14", options: &["-O2", "-g"] };
    let mut programs =
        [CLANG_22_O0, CLANG_22_O2_G, typed].map(|by| Source::Containers.by(by)).to_vec();
    if full_run() {
        programs.extend(corpus::large_programs());
        programs.extend([Source::Templates.by(CLANG_22_O0), Source::Lua.by(typed)]);
    }
    check_all(programs.into_iter().map(|program| (program.to_string(), program)), |program| {
        let bitcode = program.bitcode();
        for (release, threads) in [(7, 2), (7, 5), (14, 3), (22, 2)] {
            assert!(is_read_on_threads(&bitcode, threads), "{program} is left to one thread");
            agrees_with_one_thread(&bitcode, &Options::new(llvm(release)), threads)?;
        }
        let options = Options::new(llvm(7));
        let asked = convert(&bitcode, options.clone().threads(usize::MAX));
        assert!(asked.unwrap() == convert(&bitcode, options.threads(0)).unwrap());
        Ok(())
    });
}
