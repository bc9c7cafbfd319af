; What came between LLVM 6 and 14, other than debug info.
%pair = type { i32, i64 }

$only = comdat nodeduplicate

declare void @callee() partition "third"

@part = dso_local global bfloat 0xR3F81, partition "second", comdat($only), align 4294967296
@spoilt = global { i32, <2 x i8> } { i32 poison, <2 x i8> <i8 poison, i8 1> }
@local = global void ()* dso_local_equivalent @callee
@unchecked = global void ()* no_cfi @callee
@twin = dso_local alias bfloat, bfloat* @part, partition "second"

declare void @distant() addrspace(2)
declare void @typed(%pair* sret(%pair), i32* byval(i32), i64* byref(i64), i32 noundef, i8* nofree swiftasync) #0

define float @floats(float %a, i1 %which, float* %p) {
entry:
  %minus = fneg nnan float %a
  %sum = fadd reassoc afn float %minus, %a
  %chosen = select nsz i1 %which, float %a, float %sum
  %old = atomicrmw fadd float* %p, float %chosen monotonic, align 16
  br label %next
next:
  %joined = phi ninf float [ %old, %entry ]
  %frozen = freeze float %joined
  ret float %frozen
}

define <vscale x 4 x i32> @scalable(<vscale x 4 x i32> %v, i32* %p) vscale_range(1, 16) {
  %far = alloca i8, align 4294967296, addrspace(5)
  %both = cmpxchg i32* %p, i32 0, i32 1 monotonic acquire, align 8
  %sum = add <vscale x 4 x i32> %v, shufflevector (<vscale x 4 x i32> insertelement (<vscale x 4 x i32> poison, i32 1, i32 0), <vscale x 4 x i32> poison, <vscale x 4 x i32> zeroinitializer)
  ret <vscale x 4 x i32> %sum
}

define i32 @assembly(i32* %p) {
  call addrspace(2) void @distant()
  call void asm sideeffect unwind "", "=*m"(i32* elementtype(i32) %p)
  %got = callbr i32 asm "", "=r,i"(i8* blockaddress(@assembly, %away)) to label %on [label %away]
on:
  ret i32 %got
away:
  ret i32 0
}

attributes #0 = { hot mustprogress nocallback nofree nomerge noprofile nosync null_pointer_is_valid willreturn }
