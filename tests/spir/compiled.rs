//! The OpenCL C under `kernels`, as clang compiles it.

use llvm_compat::translate::{Dialect, convert};

use crate::opencl::Spirv;
use crate::readers::{Subject, full_run};
use crate::support::{project_path, succeed, tool};
use crate::{GROUP, ITEMS, assert_computes, build, spir};

fn compile(clang: &str, file: &str, options: &[&str]) -> Vec<u8> {
    let mut clang = tool(clang, "clang");
    clang.args([
        "-target",
        "spir64-unknown-unknown",
        "-cl-std=CL1.2",
        "-c",
        "-emit-llvm",
        "-o",
        "-",
    ]);
    succeed(clang.args(options).arg(project_path("tests/spir/kernels").join(file))).stdout
}

/// The file from each producer that the tests cover.
fn builds(file: &str) -> impl Iterator<Item = Vec<u8>> {
    let mut producers: Vec<(_, &[_])> = vec![("clang-22", &["-O0"]), ("clang-22", &["-O2"])];
    if full_run() {
        producers.extend([
            ("clang-14", &["-O2"][..]),
            ("clang-23", &["-O2"]),
            ("clang-22", &["-O2", "-cl-std=CL2.0"]),
        ]);
    }
    producers.into_iter().map(move |(clang, options)| {
        println!("{file} from {clang} {options:?}");
        compile(clang, file, options)
    })
}

fn programs(file: &str) -> impl Iterator<Item = Spirv> {
    builds(file).map(|bitcode| build(&bitcode))
}

fn integers(len: usize) -> Vec<i32> {
    (0..len as i32).map(|i| 1 + i * 7 % 23).collect()
}

#[test]
fn built_ins_take_pointers_to_their_own_types() {
    let input: Vec<_> = (0..4 * ITEMS).map(|i| 1.0 + i as f32 * 0.375).collect();
    let split = |x: &f32| {
        let exponent = x.log2().floor() + 1.0;
        [x.fract(), x.floor(), x / exponent.exp2(), exponent]
    };
    for program in programs("vectors.cl") {
        let reversed = input.chunks(4).flat_map(|four| four.iter().rev().map(|x| x * 2.0));
        assert_computes(&program, "reverse4", &input, reversed);
        assert_computes(&program, "split", &input, input[..ITEMS].iter().flat_map(split));
        assert_computes(
            &program,
            "fractions4",
            &input,
            input.iter().map(|x| x.fract() * 10.0 + x.floor()),
        );
        assert_computes(&program, "halves", &[2049.25_f32; ITEMS], [2050.0; ITEMS]);
    }
}

#[test]
fn work_items_share_memory() {
    let input = integers(ITEMS);
    let groups = || input.chunks(GROUP);
    let bins = (0..4).map(|bin| input.iter().filter(|&x| x & 3 == bin).count() as i32);
    let totals = [input.iter().sum(), *input.iter().max().unwrap(), 77];
    for program in programs("sharing.cl") {
        assert_computes(&program, "histogram", &input, bins.clone().chain(totals));
        assert_computes(&program, "group_sums", &input, groups().map(|group| group.iter().sum()));
        assert_computes(
            &program,
            "count_odd",
            &input,
            groups().map(|group| group.iter().map(|x| x & 1).sum()),
        );
        assert_computes(
            &program,
            "reverse_groups",
            &input,
            groups().flat_map(|group| group.iter().rev().copied()),
        );
    }
}

#[test]
fn structs_and_constant_tables_keep_their_layout() {
    let input = integers(8 * ITEMS);
    let expected = input.chunks(8).enumerate().map(|(i, record)| {
        let (low, high, weights) = (record[0], record[1], &record[2..]);
        let sum: i32 = weights.iter().filter(|&&weight| weight as usize % 5 == i % 5).sum();
        high.max(sum * (high - low) * [2, 3, 5, 7][i % 4])
    });
    for program in programs("records.cl") {
        assert_computes(&program, "weigh_records", &input, expected.clone());
    }
}

#[test]
fn what_the_optimiser_invents_is_taken_apart() {
    let input = integers(ITEMS + 2);
    let narrow = input.windows(3).map(|next| {
        let sum: i32 = (0..next[0]).sum();
        [sum, sum / next[1], sum % next[2], -sum][next[0] as usize & 3]
    });
    let idioms = input[..ITEMS].iter().flat_map(|&a| {
        let b = (a as u32).wrapping_mul(0x1234_5679);
        let added =
            [b.saturating_add(a as u32) as i32, b.rotate_left(5) as i32, a.cmp(&9) as i32, 0];
        let chosen =
            |lane: usize| if a & 1 == 1 { input[lane].pow(2) } else { 2 * input[4 + lane] };
        [0, 1, 2, 3].map(|lane| added[lane].wrapping_add(chosen(lane)))
    });
    for program in programs("optimised.cl") {
        assert_computes(&program, "narrow", &input, narrow.clone());
        assert_computes(&program, "idioms", &input, idioms.clone());
    }
}

#[test]
fn images_and_samplers_have_their_opencl_types() {
    for bitcode in builds("images.cl") {
        let typed = spir(&bitcode);
        Spirv::translate(&typed);
        let text = Subject::new(14, &typed).disassemble().unwrap();
        let handles =
            ["image2d_ro", "image2d_wo", "image1d_buffer_ro", "image2d_array_ro", "image3d_ro"];
        for handle in handles.map(|handle| format!("%opencl.{handle}_t addrspace(1)*")) {
            assert!(text.contains(&handle), "no {handle} in:\n{text}");
        }
        assert!(text.contains("@untouched(%opencl.image1d_array_wo_t addrspace(1)*"), "{text}");
        assert!(text.contains("%opencl.sampler_t addrspace(2)* @__translate_sampler_initializer"));
    }
}

#[test]
fn opencl_2_gives_valid_spirv() {
    for level in ["-O0", "-O2"] {
        build(&compile("clang-22", "version2.cl", &[level, "-cl-std=CL2.0"]));
    }
}

#[test]
fn dropped_debug_info_is_reported() {
    let output = convert(&compile("clang-22", "records.cl", &["-g"]), Dialect::SPIR).unwrap();
    assert!(output.report().losses().iter().any(|loss| loss.kind() == "debug info"));
}

#[test]
fn other_options_of_clang_give_valid_spirv_too() {
    let variants: [&[_]; 4] = [
        &["-O2", "-g"],
        &["-O0", "-cl-std=CL2.0"],
        &["-O2", "-target", "spir-unknown-unknown"],
        &["-O2", "-target", "spirv64-unknown-unknown"],
    ];
    for options in variants {
        for file in ["vectors.cl", "sharing.cl", "records.cl", "images.cl"] {
            println!("{file} {options:?}");
            build(&compile("clang-22", file, options));
        }
    }
}

#[test]
fn kernels_enqueue_blocks() {
    for level in ["-O0", "-O2"] {
        let text =
            build(&compile("clang-22", "blocks.cl", &[level, "-cl-std=CL2.0"])).disassemble();
        assert!(text.matches("OpEnqueueKernel").count() >= 2, "{text}");
        assert!(text.contains("OpGetKernelWorkGroupSize"), "{text}");
    }
}
