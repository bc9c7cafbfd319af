target triple = "x86_64-unknown-linux-gnu"

define i32 @second(<2 x i32> %v) {
  %lane = extractelement <2 x i32> %v, i32 1
  ret i32 %lane
}

define { <4 x i8>, i32 } @bytes(ptr %callback) {
  %vector = call <4 x i8> %callback(<4 x i16> <i16 10, i16 20, i16 30, i16 40>)
  %pair = insertvalue { <4 x i8>, i32 } zeroinitializer, <4 x i8> %vector, 0
  ret { <4 x i8>, i32 } %pair
}
