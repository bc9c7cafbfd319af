//! What the dialects do to a module as a whole, and what they refuse.

use llvm_compat::ErrorKind;
use llvm_compat::translate::{Dialect, Format};

use crate::readers::assemble;
use crate::support::nvvm::entries;
use crate::{Route, as_text, check_ptx, has_each, has_in_order, kernel, module};

const DIALECTS: [Dialect; 3] = [Dialect::NVVM_LEGACY, Dialect::NVVM_1, Dialect::NVVM_2];

#[test]
fn a_legacy_kernel_calls_intrinsics_with_inline_attributes() {
    let code = "%x = call i32 @llvm.nvvm.read.ptx.sreg.tid.x() nounwind memory(none)
        %at = getelementptr inbounds nuw float, ptr addrspace(1) %g, i32 %x
        %root = tail call fast float @llvm.sqrt.f32(float %f) nounwind
        store float %root, ptr addrspace(1) %at";
    let bitcode = kernel(code, "");
    let text = as_text(&bitcode, Dialect::NVVM_LEGACY).unwrap();
    let text = String::from_utf8_lossy(&text);
    let calls = [
        "call i32 @llvm.nvvm.read.ptx.sreg.tid.x() nounwind readnone",
        "tail call float @llvm.sqrt.f32(float %f) nounwind",
    ];
    has_in_order(&text, &calls).unwrap();
    assert!(!text.contains('#'), "{text}");
    check_ptx(&bitcode, Route::usual(), |ptx| has_each(ptx, &[".entry k(", "%tid.x", "sqrt."]));
}

#[test]
fn kernels_of_older_producers_keep_their_annotations() {
    let source = r#"target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
        target triple = "nvptx64-nvidia-cuda"
        declare float @llvm.nvvm.atomic.load.add.f32.p0f32(float*, float)
        declare float* @llvm.nvvm.ptr.global.to.gen.p0f32.p1f32(float addrspace(1)*)
        declare void @llvm.nvvm.barrier0()
        define void @k(float addrspace(1)* %g) {
          %p = call float* @llvm.nvvm.ptr.global.to.gen.p0f32.p1f32(float addrspace(1)* %g)
          call void @llvm.nvvm.barrier0()
          call float @llvm.nvvm.atomic.load.add.f32.p0f32(float* %p, float 1.0)
          ret void
        }
        !nvvm.annotations = !{!0}
        !nvvmir.version = !{!1}
        !0 = !{void (float addrspace(1)*)* @k, !"kernel", i32 1, !"maxntidx", i32 64}
        !1 = !{i32 1, i32 4}"#;
    for release in [7, 14] {
        check_ptx(&assemble(release, source), Route::usual(), |ptx| {
            has_in_order(ptx, &[".entry k(", ".maxntid 64", "bar.sync", "atom*.add.f32"])
        });
    }
}

#[test]
fn a_shared_address_is_converted_before_it_escapes() {
    let code = "br i1 %b, label %a, label %z
        a: br label %z
        z: %q = phi ptr [ getelementptr (i32, ptr addrspacecast (ptr addrspace(3) @s to ptr), i64 1), %a ], [ null, %0 ]
        store ptr %q, ptr %p";
    let bitcode = kernel(code, "@s = internal addrspace(3) global [4 x i32] zeroinitializer");
    check_ptx(&bitcode, Route::usual(), |ptx| has_in_order(ptx, &["cvta.shared.u64", "st."]));
}

#[test]
fn no_field_moves_with_the_layout() {
    let code = "%wide = getelementptr { i8, i128, i8 }, ptr addrspace(1) %g, i64 0, i32 2
        store i8 1, ptr addrspace(1) %wide
        %wider = getelementptr { i8, i256, i8 }, ptr addrspace(1) %g, i64 1, i32 2
        store i8 2, ptr addrspace(1) %wider";
    check_ptx(&kernel(code, ""), Route::usual(), |ptx| {
        has_each(ptx, &["st.global*+32]", "st.global*+160]"])
    });
}

#[test]
fn arguments_by_value_keep_their_size_and_alignment() {
    let source = "define internal void @copy(ptr sret([3 x i8]) %to, ptr byval([3 x i8]) %from) noinline {
          %v = load [3 x i8], ptr %from
          store [3 x i8] %v, ptr %to
          ret void
        }
        define ptx_kernel void @k(ptr byval([3 x i8]) %odd, ptr byval({ float, float, float, float }) align 16 %four,
                                  ptr byval([3 x i32]) align 32 %over, ptr %p) {
          call void @copy(ptr sret([3 x i8]) %p, ptr byval([3 x i8]) %odd)
          ret void
        }";
    let wanted =
        [".align 1 .b8 k_param_0[3]", ".align 16 .b8 k_param_1[16]", ".align 32 .b8 k_param_2[12]"];
    check_ptx(&module(source), Route::usual(), |ptx| has_in_order(ptx, &wanted));
}

#[test]
fn a_grid_constant_is_used_in_place() {
    let bitcode = module(
        r#"define ptx_kernel void @k(i32 %i, ptr byval([16 x i64]) align 64 "nvvm.grid_constant" %map) {
          call void asm sideeffect "prefetch.L2 [$0];", "l"(ptr %map)
          ret void
        }"#,
    );
    let routes = Route::all().into_iter().filter(|route| route.format == Format::Bitcode);
    check_ptx(&bitcode, routes.filter(|route| route.architecture > 75), |ptx| {
        assert!(!ptx.contains(".local"), "{ptx}");
        has_each(ptx, &["cvta.param"])
    });
    let error = as_text(&bitcode, Dialect::NVVM_2).unwrap_err();
    has_each(error.message(), &["grid_constant*@k*write bitcode"]).unwrap();
}

#[test]
fn names_and_properties_are_made_legal() {
    let source = r#"@"a-b" = internal addrspace(1) global i32 1, section ".data.x"
        @"a_$2db" = internal addrspace(1) global i32 2
        @other = internal alias i32, ptr addrspace(1) @"a-b"
        @llvm.global_ctors = appending global [0 x { i32, ptr, ptr }] zeroinitializer
        declare i32 @personality(...)
        define hidden ptx_kernel void @"2.k"(ptr writeonly %p) uwtable sspstrong nonlazybind align 16 personality ptr @personality {
          store volatile i32 3, ptr addrspace(1) @other
          store volatile i32 4, ptr addrspace(1) @"a_$2db"
          ret void
        }"#;
    let bitcode = module(source);
    check_ptx(&bitcode, Route::usual(), |ptx| {
        assert_eq!(entries(ptx), ["_$2_$_k"]);
        Ok(())
    });
    let report = as_text(&bitcode, Dialect::NVVM_2).unwrap().report().to_string();
    has_each(&report, &["@2.k, which is now @_$2_$_k", "`uwtable`", "a section"]).unwrap();
}

#[test]
fn a_module_for_another_target_is_refused() {
    let cases = [
        ("", "no target triple"),
        ("target triple = \"x86_64-unknown-linux-gnu\"", "x86_64-unknown-linux-gnu"),
        ("target triple = \"nvptx-nvidia-cuda\"", "`nvptx-nvidia-cuda`"),
        (
            "target triple = \"nvptx64-nvidia-cuda\"\ntarget datalayout = \"p3:32:32\"",
            "address space 3",
        ),
    ];
    for (source, cause) in cases {
        for dialect in DIALECTS {
            let error = as_text(&assemble(22, source), dialect).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::Unsupported);
            assert!(error.message().contains(cause), "{error}");
        }
    }
}

#[test]
fn what_libnvvm_lacks_is_refused_by_name() {
    let constructor = "@llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 1, ptr @k, ptr null }]";
    let cases = [
        ("", constructor, "constructor", &DIALECTS[..]),
        ("", "@t = thread_local global i8 0", "thread-local*@t", &DIALECTS),
        ("", "@s = addrspace(3) global i8 1", "shared memory*@s", &DIALECTS),
        ("", "@a.b = global i8 1\n@a_$_b = global i8 2", "@a.b*taken", &DIALECTS),
        (
            "call void @llvm.nvvm.wgmma.fence.sync.aligned()",
            "",
            "@k*llvm.nvvm.wgmma.fence",
            &DIALECTS,
        ),
        ("call ptr @llvm.stacksave.p0()", "", "@k*llvm.stacksave", &DIALECTS),
        ("atomicrmw add ptr %p, i128 1 monotonic", "", "@k*more than 64 bits", &DIALECTS),
        ("load atomic i32, ptr %p monotonic, align 2", "", "@k*aligned", &DIALECTS),
        ("fpext float %f to fp128", "", "@k*`fp128`", &DIALECTS),
        ("store ptr @w, ptr %p", "@w = extern_weak global i8", "extern_weak*@w", &DIALECTS),
        ("fptosi float %f to i96", "", "@k*conversion to `i96`", &DIALECTS),
        ("call void (...) @v()", "declare void @v(...)", "variadic*@v*nvvm-1", &DIALECTS[..1]),
        ("alloca i8, i32 %i", "", "@k*alloca*nvvm-1", &DIALECTS[..1]),
        ("%w = load i128, ptr %p\nudiv i128 %w, 3", "", "@k*division*nvvm-1", &DIALECTS[..1]),
    ];
    for (code, others, cause, refusers) in cases {
        let bitcode = kernel(code, others);
        for dialect in DIALECTS {
            match as_text(&bitcode, dialect) {
                Ok(_) => assert!(!refusers.contains(&dialect), "{dialect} takes `{code}{others}`"),
                Err(error) => {
                    assert!(
                        refusers.contains(&dialect) && error.kind() == ErrorKind::Unsupported,
                        "{error}"
                    );
                    has_each(error.message(), &[cause]).unwrap();
                }
            }
        }
    }
}
