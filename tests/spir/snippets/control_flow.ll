; Orders and edges that LLVM allows and SPIR-V does not.

define i32 @out_of_order(i32 %x, ptr addrspace(1) %memory) {
  br label %first
second:
  %y = phi i32 [ %z, %first ], [ %circle, %dead ]
  ret i32 %y
dead:
  %circle = add i32 %circle, 1
  br label %second
first:
  %z = xor i32 %x, 5
  br label %second
}

define i32 @parallel_edges(i32 %x, ptr addrspace(1) %memory) {
entry:
  switch i32 %x, label %other [ i32 1, label %join  i32 2, label %join  i32 3, label %other ]
other:
  %odd = trunc i32 %x to i1
  br i1 %odd, label %join, label %join
join:
  %y = phi i32 [ 7, %entry ], [ %x, %other ], [ 7, %entry ], [ %x, %other ]
  ret i32 %y
}

define i32 @switch_on_truth(i32 %x, ptr addrspace(1) %memory) {
  %negative = icmp slt i32 %x, 0
  switch i1 %negative, label %no [ i1 true, label %yes ]
yes:
  ret i32 1
no:
  ret i32 2
}

define i32 @hinted_loop(i32 %x, ptr addrspace(1) %memory) {
entry:
  br label %loop
loop:
  %rest = phi i32 [ %x, %entry ], [ %less, %loop ]
  %count = phi i32 [ 0, %entry ], [ %y, %loop ]
  %less = lshr i32 %rest, 3
  %y = add i32 %count, 1
  %more = icmp ne i32 %less, 0
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  %late = alloca i32, i32 4
  %last = getelementptr i32, ptr %late, i64 3
  store i32 %y, ptr %last
  %again = load i32, ptr %last
  ret i32 %again
}

define i32 @chosen_struct(i32 %x, ptr addrspace(1) %memory) {
  %given = insertvalue { i32, float } zeroinitializer, i32 %x, 0
  %negative = icmp slt i32 %x, 0
  %chosen = select i1 %negative, { i32, float } %given, { i32, float } { i32 9, float 1.0 }
  %y = extractvalue { i32, float } %chosen, 0
  ret i32 %y
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.disable"}
