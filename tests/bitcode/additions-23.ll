; What LLVM 23 added to the IR.
source_filename = "additions"
target triple = "x86_64-conda-linux-gnu"

module asm(target_features: "+sse2", target_cpu: "x86-64")
    "one: nop"
    "two: nop"
module asm
    "three: nop"
module asm(target_cpu: "haswell")
    "four: nop"

@narrow = global b8 -3
@wide = global b128 12345678901234567890123
@bytes = global [2 x b16] [b16 1, b16 2]
@lanes = global <2 x b8> <b8 1, b8 2>
@zero = global b32 0
@signalling = global float 0x7FF4000000000000

define void @operations(ptr dead_on_return(8) %p, ptr dead_on_return %q) #0 align 4 prefalign(32) !dbg !4 {
  %a = atomicrmw volatile elementwise add ptr %p, <4 x i32> zeroinitializer monotonic
  %b = atomicrmw elementwise fadd ptr %p, <4 x float> zeroinitializer acq_rel, align 4
  %c = atomicrmw fmaximumnum ptr %p, float 1.0 monotonic
  %d = sitofp nnan i32 1 to float
  %e = uitofp nnan nneg i32 1 to float
  %f = load b64, ptr %q
  %g = bitcast b64 %f to ptr
  %h = call ptr @llvm.returnaddress.p0(i32 0)
  ret void
}

declare void @flushes() denormal_fpenv(preservesign) memory(inaccessiblemem: write, target_mem0: read)
declare void @flushes_floats() denormal_fpenv(float: positivezero)

attributes #0 = { flatten noipa nooutline denormal_fpenv(preservesign|ieee, float: dynamic) memory(read, target_mem: write) }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!3}

!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug, dialect: DW_LLVM_LANG_DIALECT_tile)
!1 = !DIFile(filename: "a.c", directory: "/")
!2 = !DIBasicType(name: "small", scope: !1, file: !1, line: 3, size: 8, encoding: DW_ATE_signed)
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = distinct !DISubprogram(name: "operations", scope: !1, file: !1, type: !5, spFlags: DISPFlagDefinition, unit: !0)
!5 = !DISubroutineType(types: !{!2})
