; The linker orders constructors by the names of their sections, which old back ends do not give them.
; RUN: --to 3.8,5,7,11
;= 3.8,5,7,11 converts
; LOOK: assembly
; HAS: .CRT$XCA00150
; HAS: .CRT$XCU

target triple = "x86_64-pc-windows-msvc"

@llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @late, ptr null }, { i32, ptr, ptr } { i32 150, ptr @early, ptr null }]

declare void @early()
declare void @late()
