; LLVM 9 cannot realign a frame of variable size, and describes a frame as gone after its epilogue.
; RUN: --to 9
;= 9 converts
;= 9 warns: LLVM 9 takes RISC-V's float ABI only from llc's `-target-abi` and `-mattr`
; LOOK: assembly
; THEN: .cfi_remember_state
; THEN: .cfi_restore_state
; THEN: call[..]use

target triple = "riscv64-unknown-linux-gnu"

declare void @use(ptr, ptr)

define void @f(i64 %count) {
  %aligned = alloca i32, align 64
  %grown = alloca i32, i64 %count
  call void @use(ptr %aligned, ptr %grown)
  ret void
}
