%lock = type opaque
declare void @llvm.aie2.lock(%lock*)
