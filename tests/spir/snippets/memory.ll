; Accesses, copies, atomics, and variables that only an initialiser leads to.

@low = internal addrspace(2) constant [1 x i32] [i32 11]
@high = internal addrspace(2) constant [2 x i32] [i32 22, i32 33]
@table = internal addrspace(2) constant [2 x ptr addrspace(2)] [ptr addrspace(2) @low, ptr addrspace(2) @high]

define i32 @through_a_table(i32 %x, ptr addrspace(1) %memory) {
  %which = and i32 %x, 1
  %entry = getelementptr [0 x ptr addrspace(2)], ptr addrspace(2) @table, i32 0, i32 %which
  %pointer = load ptr addrspace(2), ptr addrspace(2) %entry
  %y = load i32, ptr addrspace(2) %pointer
  ret i32 %y
}

define i32 @odd_accesses(i32 %x, ptr addrspace(1) %memory) {
  %slot = alloca i24
  %flag = alloca i1
  %three = trunc i32 %x to i24
  %negative = icmp slt i32 %x, 0
  store i24 %three, ptr %slot
  store i1 %negative, ptr %flag
  store i64 -1, ptr addrspace(1) %memory, align 4
  %kept = load i24, ptr %slot
  store i24 %kept, ptr addrspace(1) %memory
  %five = load i40, ptr addrspace(1) %memory, align 4
  %upper = lshr i40 %five, 12
  %some = trunc i40 %upper to i32
  %was_negative = load i1, ptr %flag
  %y = select i1 %was_negative, i32 %some, i32 1
  ret i32 %y
}

define i32 @copies(i32 %x, ptr addrspace(1) %memory) {
  %byte = trunc i32 %x to i8
  %len = and i32 %x, 7
  %second = getelementptr i8, ptr addrspace(1) %memory, i64 1
  %later = getelementptr i8, ptr addrspace(1) %memory, i64 16
  call void @llvm.memset.p1.i64(ptr addrspace(1) %memory, i8 7, i64 40, i1 false)
  call void @llvm.memset.p1.i32(ptr addrspace(1) %later, i8 %byte, i32 %len, i1 false)
  call void @llvm.memset.p1.i64(ptr addrspace(1) %second, i8 0, i64 5, i1 false)
  call void @llvm.memmove.p1.p1.i64(ptr addrspace(1) %second, ptr addrspace(1) %memory, i64 24, i1 false)
  call void @llvm.memmove.p1.p1.i32(ptr addrspace(1) %second, ptr addrspace(1) %memory, i32 %len, i1 false)
  call void @llvm.memcpy.p1.p1.i64(ptr addrspace(1) %later, ptr addrspace(1) %memory, i64 0, i1 false)
  ret i32 0
}

define i32 @atomics(i32 %x, ptr addrspace(1) %memory) {
  %float = getelementptr i32, ptr addrspace(1) %memory, i64 1
  store atomic i32 3, ptr addrspace(1) %memory release, align 4
  %swap = cmpxchg ptr addrspace(1) %memory, i32 %x, i32 77 seq_cst monotonic
  %swapped = extractvalue { i32, i1 } %swap, 1
  atomicrmw nand ptr addrspace(1) %memory, i32 %x monotonic
  atomicrmw umin ptr addrspace(1) %memory, i32 -3 monotonic
  atomicrmw fadd ptr addrspace(1) %float, float 1.5 monotonic
  fence seq_cst
  %last = load atomic i32, ptr addrspace(1) %memory acquire, align 4
  %y = select i1 %swapped, i32 1, i32 %last
  ret i32 %y
}
