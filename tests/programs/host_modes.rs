//! The dialects that a host loads: 14 to 22 in each pointer mode, from an older, the same and a
//! newer producer.

use crate::corpus::{CLANG_22_O2_G, Producer, Source};
use crate::readers::{Subject, check_all, full_run, host_modes};

const TYPED: Producer = Producer { compiler: "clang-14", options: &["-O2", "-g", "-std=c++17"] };
const NEWEST: Producer = Producer { compiler: "clang-23", options: &["-O2", "-g"] };

#[test]
fn programs_behave_the_same_in_every_mode() {
    let mut programs = [TYPED, CLANG_22_O2_G, NEWEST].map(|by| Source::Classes.by(by)).to_vec();
    if full_run() {
        programs.extend([Source::Containers, Source::Extensions].map(|source| source.by(NEWEST)));
        programs.push(Source::Records.by(Producer { options: &["-O2", "-g"], ..TYPED }));
    }
    let cases = host_modes().into_iter().flat_map(|(release, pointers)| {
        let name = move |program| format!("{program} on {release}, {pointers}");
        programs.iter().map(move |&program| (name(program), (program, release, pointers)))
    });
    check_all(cases, |(program, release, pointers)| {
        let subject = Subject::converted_with(release, pointers, &program.bitcode())?;
        subject.prints("-O0", program.linker(), &program.native_output())
    });
}
