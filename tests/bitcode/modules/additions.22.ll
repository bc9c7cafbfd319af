; What came between LLVM 15 and 22, other than debug info.
@table = constant { [4 x ptr] } zeroinitializer, code_model "large", no_sanitize_address, sanitize_memtag
@slot = global ptr getelementptr inbounds nuw inrange(-16, 16) (i8, ptr @table, i64 16)
@signed = global ptr ptrauth (ptr @table, i32 2, i64 1234, ptr @slot)
@address = global i64 ptrtoaddr (ptr @table to i64)
@splats = global { <4 x i32>, <2 x half>, <3 x i128> } { <4 x i32> splat (i32 -3), <2 x half> splat (half 1.0), <3 x i128> splat (i128 -2) }

declare target("spirv.Image", float, 1, 0) @handle(target("spirv.Event"))
declare range(i8 -3, 4) i8 @ranges(i128 range(i128 -1, 18446744073709551616), ptr initializes((0, 4), (8, 12)) writable dead_on_unwind captures(address, ret: provenance), float nofpclass(nan ninf), ptr dead_on_return captures(none)) memory(read, argmem: readwrite, errnomem: write, target_mem0: none)
declare ptr @grab(i64 allocalign, ptr allocptr) allockind("realloc,zeroed") uwtable(sync) memory(inaccessiblemem: readwrite)

define i1 @flags(i64 %a, ptr %p, double %d) {
  %1 = or disjoint i64 %a, 1
  %2 = trunc nuw nsw i64 %1 to i32
  %3 = zext nneg i32 %2 to i64
  %4 = uitofp nneg i64 %3 to float
  %5 = fptrunc nnan double %d to float
  %6 = fpext contract float %5 to double
  %7 = getelementptr nusw i8, ptr %p, i64 %a
  %8 = getelementptr nuw i32, ptr %7, i64 1
  %9 = ptrtoaddr ptr %8 to i64
  %10 = icmp samesign ult i64 %9, %a
  ret i1 %10
}

define void @atomics(ptr %p, <2 x half> %h) {
  %1 = atomicrmw uinc_wrap ptr %p, i32 9 monotonic
  %2 = atomicrmw usub_sat ptr %p, i32 %1 acquire
  %3 = atomicrmw fmaximum ptr %p, float 1.0 release
  %4 = atomicrmw fmin ptr %p, <2 x half> %h seq_cst
  %5 = atomicrmw xchg ptr %p, ptr %p acq_rel
  call void @atomics(ptr %p, <2 x half> %h) [ "note"(metadata !"text", i32 %2) ]
  callbr void asm "", "!i"() to label %on [label %away]
on:
  ret void
away:
  unreachable
}
