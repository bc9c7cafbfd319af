; Erasing renames and merges intrinsics. LLVM mends their names as it reads bitcode, so only our own
; text can show them.
; RUN: --from 11 --to 17 --emit ll
;= 17 converts
; COUNT: 1 declare void @llvm.memset.
; HAS: @llvm.memset.p0.i64(ptr %record
; HAS: @llvm.invariant.start.p0(i64 1
; HAS: @llvm.aarch64.ldxr.p0(ptr elementtype(i16) %short)
; HAS: (ptr elementtype(i16) %short, ptr %bytes, ptr elementtype(%a.b) %record)

%a.b = type { i32 }
declare void @llvm.memset.p0i8.i64(i8*, i8, i64, i1)
declare void @llvm.memset.p0s_a.bs.i64(%a.b*, i8, i64, i1)
declare {}* @llvm.invariant.start.p0i8(i64, i8*)
declare i64 @llvm.aarch64.ldxr.p0i16(i16*)

define void @f(i8* %bytes, %a.b* %record, i16* %short) {
  call void @llvm.memset.p0i8.i64(i8* %bytes, i8 0, i64 4, i1 false)
  call void @llvm.memset.p0s_a.bs.i64(%a.b* %record, i8 0, i64 4, i1 false)
  call {}* @llvm.invariant.start.p0i8(i64 1, i8* %bytes)
  call i64 @llvm.aarch64.ldxr.p0i16(i16* %short)
  call i32 asm "", "=r,=*m,r,*m,~{memory}"(i16* %short, i8* %bytes, %a.b* %record)
  ret void
}
