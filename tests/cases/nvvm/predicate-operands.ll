; A predicate goes in and out of inline PTX as a word.
; RUN: --to nvvm-legacy,nvvm-1,nvvm-2
;= nvvm-legacy..nvvm-2 converts
; LOOK: ptx
; THEN: setp.ne.u32 operand_1
; THEN: selp.u32 %r[..], 7, 9, operand_1;
; THEN: setp.lt.s32 operand_0
; THEN: selp.u32 %r[..], 1, 0, operand_0;

target triple = "nvptx64-nvidia-cuda"

define ptx_kernel void @k(ptr %p, i32 %x) {
  %is.zero = icmp eq i32 %x, 0
  %chosen = call i32 asm "selp.u32 $0, 7, 9, $1;", "=r,b"(i1 %is.zero)
  %both = call { i1, i32 } asm "setp.lt.s32 ${0}, $2, $3; mov.u32 $1, $2;", "=b,=r,r,r"(i32 %chosen, i32 %x)
  %less = extractvalue { i1, i32 } %both, 0
  %copy = extractvalue { i1, i32 } %both, 1
  %result = select i1 %less, i32 %copy, i32 3
  store i32 %result, ptr %p
  ret void
}
