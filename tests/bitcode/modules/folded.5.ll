; The constant expressions that later releases removed.
@a = external global i32
@b = extern_weak global i32
@table = constant { [2 x i8*] } zeroinitializer

define void @expressions(i64* %wide, double* %real, i8*** %slot, <2 x i64>* %lanes) {
  store i64 mul nuw (i64 ptrtoint (i32* @a to i64), i64 3), i64* %wide
  store i64 lshr exact (i64 ptrtoint (i32* @a to i64), i64 2), i64* %wide
  store i64 urem (i64 ptrtoint (i32* @a to i64), i64 7), i64* %wide
  store i64 select (i1 icmp eq (i32* @b, i32* null), i64 1, i64 ptrtoint (i32* @a to i64)), i64* %wide
  store i64 sext (i1 fcmp olt (double uitofp (i64 ptrtoint (i32* @a to i64) to double), double 1.0) to i64), i64* %wide
  store double fadd (double sitofp (i64 ptrtoint (i32* @a to i64) to double), double 0.5), double* %real
  store i64 extractelement (<2 x i64> <i64 1, i64 2>, i32 ptrtoint (i32* @a to i32)), i64* %wide
  store <2 x i64> insertelement (<2 x i64> <i64 1, i64 2>, i64 3, i32 ptrtoint (i32* @a to i32)), <2 x i64>* %lanes
  store i8** getelementptr inbounds ({ [2 x i8*] }, { [2 x i8*] }* @table, i32 0, inrange i32 0, i32 1), i8*** %slot
  ret void
}
