%outer = type { %anon.2, %anon.1 }
%anon.1 = type { float* }
%anon.2 = type { double* }
%pair = type { i16*, i64 }
@g = external global %pair
declare void @f(%pair*)
declare void @absent(%outer*)
