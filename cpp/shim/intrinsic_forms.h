// The intrinsics that a guest has in another form than the host, or that the host lacks.

namespace {

// A call in the guest's form that is to be built.
struct GuestCall {
  Builder &builder;
  Module &module;
  // Without `llvm.` and the types, and in full.
  StringRef name, fullName;
  Type *result;
  SmallVector<Value *, 6> arguments;
  ArrayRef<OperandBundleDef> bundles;
};

// Builds the host's form. It gives the result, or null if it built nothing.
using Lowering = Value *(GuestCall &call);

// intrinsic_calls.cpp
Lowering asItIs, upgraded, coroutineEnd, debugRecord, lifetimeMarker, maskedAccess, patchpoint,
    poisonFlagMoved, vectorSplice, vectorSplat;
// intrinsic_substitutes.cpp
Lowering alwaysTrue, firstArgument, fractionAndExponent, fractionAndWhole, fromMathLibrary, nothing,
    orderedLanes, orderedNumber, sineAndCosine, threeWayComparison;

// Whether the form is the one before its release, or the one from it on.
enum Side { Before, From };

struct Form {
  Side side;
  unsigned release;
  const char *name;
  // The result and the parameters. `0` and `1` are the overloaded types; `mask`, `lane`, `half`,
  // `halves` and `pair` are derived from the first, and `both` is a struct of the two.
  const char *signature;
  Lowering *lower;

  bool applies() const {
    return (guest() < release) == (side == Before) && (host < release) != (side == Before);
  }
};

// Of the forms with one name, the first that applies is the guest's.
constexpr Form forms[] = {
    {Before, 15, "experimental.vector.extract", "0 1 i64", asItIs},
    {Before, 15, "experimental.vector.insert", "0 0 1 i64", asItIs},

    {Before, 16, "annotation", "0 0 ptr ptr i32", asItIs},
    {From, 16, "annotation", "0 0 1 1 i32", asItIs},
    {Before, 16, "flt.rounds", "i32", asItIs},
    {From, 16, "get.rounding", "i32", asItIs},
    {Before, 16, "ptr.annotation", "0 0 ptr ptr i32 ptr", asItIs},
    {From, 16, "ptr.annotation", "0 0 1 1 i32 1", asItIs},
    {From, 16, "threadlocal.address", "0 0", firstArgument},
    {Before, 16, "var.annotation", "void ptr ptr ptr i32 ptr", asItIs},
    {From, 16, "var.annotation", "void 0 1 1 i32 1", asItIs},

    {Before, 17, "dbg.addr", "void metadata metadata metadata", debugRecord},
    {From, 17, "frexp", "both 0", fractionAndExponent},
    {From, 17, "ldexp", "0 0 1", fromMathLibrary},
    // Earlier hosts have these two, but cannot generate code for them on x86.
    {From, 17, "maximum", "0 0 0", orderedNumber},
    {From, 17, "minimum", "0 0 0", orderedNumber},
    {From, 17, "vector.reduce.fmaximum", "lane 0", orderedLanes},
    {From, 17, "vector.reduce.fminimum", "lane 0", orderedLanes},
    {Before, 17, "vp.abs", "0 0 mask i32 i1", poisonFlagMoved},
    {From, 17, "vp.abs", "0 0 i1 mask i32", poisonFlagMoved},
    {Before, 17, "vp.ctlz", "0 0 mask i32 i1", poisonFlagMoved},
    {From, 17, "vp.ctlz", "0 0 i1 mask i32", poisonFlagMoved},
    {Before, 17, "vp.cttz", "0 0 mask i32 i1", poisonFlagMoved},
    {From, 17, "vp.cttz", "0 0 i1 mask i32", poisonFlagMoved},
    {Before, 17, "xray.customevent", "void ptr i32", asItIs},
    {From, 17, "xray.customevent", "void ptr i64", asItIs},
    {Before, 17, "xray.typedevent", "void i16 ptr i32", asItIs},
    {From, 17, "xray.typedevent", "void i64 ptr i64", asItIs},

    {Before, 18, "coro.end", "i1 ptr i1", coroutineEnd},
    {From, 22, "coro.end", "void ptr i1 token", coroutineEnd},
    {From, 18, "coro.end", "i1 ptr i1 token", coroutineEnd},
    {Before, 22, "coro.end", "i1 ptr i1 token", coroutineEnd},
    {From, 18, "exp10", "0 0", fromMathLibrary},
    {Before, 18, "stackrestore", "void ptr", asItIs},
    {From, 18, "stackrestore", "void 0", asItIs},
    {Before, 18, "stacksave", "ptr", asItIs},
    {From, 18, "stacksave", "0", asItIs},

    {From, 19, "acos", "0 0", fromMathLibrary},
    {From, 19, "allow.runtime.check", "i1 metadata", alwaysTrue},
    {From, 19, "allow.ubsan.check", "i1 i8", alwaysTrue},
    {From, 19, "asin", "0 0", fromMathLibrary},
    {From, 19, "atan", "0 0", fromMathLibrary},
    {From, 19, "cosh", "0 0", fromMathLibrary},
    {Before, 19, "dbg.declare", "void metadata metadata metadata", debugRecord},
    {Before, 19, "dbg.label", "void metadata", debugRecord},
    {Before, 19, "dbg.value", "void metadata metadata metadata", debugRecord},
    {Before, 19, "eh.typeid.for", "i32 ptr", asItIs},
    {From, 19, "eh.typeid.for", "i32 0", asItIs},
    {Before, 19, "experimental.patchpoint.i64", "i64 i64 i32 ptr i32 ...", patchpoint},
    {Before, 19, "experimental.vector.deinterleave2", "halves 0", asItIs},
    {Before, 19, "experimental.vector.interleave2", "0 half half", asItIs},
    {Before, 19, "experimental.vector.reverse", "0 0", asItIs},
    {Before, 19, "experimental.vector.splice", "0 0 0 i32", vectorSplice},
    {From, 19, "experimental.vp.splat", "0 lane mask i32", vectorSplat},
    {From, 19, "scmp", "0 1 1", threeWayComparison},
    {From, 19, "sinh", "0 0", fromMathLibrary},
    {From, 19, "tan", "0 0", fromMathLibrary},
    {From, 19, "tanh", "0 0", fromMathLibrary},
    {From, 19, "ucmp", "0 1 1", threeWayComparison},
    {Before, 19, "va_copy", "void ptr ptr", asItIs},
    {From, 19, "va_copy", "void 0 0", asItIs},
    {Before, 19, "va_end", "void ptr", asItIs},
    {From, 19, "va_end", "void 0", asItIs},
    {Before, 19, "va_start", "void ptr", asItIs},
    {From, 19, "va_start", "void 0", asItIs},
    {From, 19, "vector.deinterleave2", "halves 0", asItIs},
    {From, 19, "vector.interleave2", "0 half half", asItIs},
    {From, 19, "vector.reverse", "0 0", asItIs},
    {From, 19, "vector.splice", "0 0 0 i32", vectorSplice},

    {From, 20, "atan2", "0 0 0", fromMathLibrary},
    {Before, 20, "experimental.stepvector", "0", asItIs},
    {From, 20, "fake.use", "void ...", nothing},
    {From, 20, "maximumnum", "0 0 0", orderedNumber},
    {From, 20, "minimumnum", "0 0 0", orderedNumber},
    {From, 20, "sincos", "pair 0", sineAndCosine},
    {From, 20, "stepvector", "0", asItIs},

    {From, 21, "modf", "pair 0", fractionAndWhole},
    {Before, 21, "nvvm.bar.sync", "void i32", upgraded},
    {Before, 21, "nvvm.barrier", "void i32 i32", upgraded},
    {From, 21, "nvvm.barrier.cta.sync.aligned.all", "void i32", asItIs},
    {From, 21, "nvvm.barrier.cta.sync.aligned.count", "void i32 i32", asItIs},
    {From, 21, "nvvm.barrier.cta.sync.all", "void i32", asItIs},
    {From, 21, "nvvm.barrier.cta.sync.count", "void i32 i32", asItIs},
    {Before, 21, "nvvm.barrier.n", "void i32", upgraded},
    {Before, 21, "nvvm.barrier.sync", "void i32", upgraded},
    {Before, 21, "nvvm.barrier.sync.cnt", "void i32 i32", upgraded},
    {Before, 21, "nvvm.barrier0", "void", upgraded},
    {Before, 21, "thread.pointer", "ptr", asItIs},
    {From, 21, "thread.pointer", "0", asItIs},

    {Before, 22, "coro.end.async", "i1 ptr i1 ...", coroutineEnd},
    {From, 22, "coro.end.async", "void ptr i1 ...", coroutineEnd},
    {Before, 22, "experimental.vector.partial.reduce.add", "0 0 1", asItIs},
    {Before, 22, "experimental.vp.splat", "0 lane mask i32", vectorSplat},
    {Before, 22, "lifetime.end", "void i64 0", lifetimeMarker},
    {From, 22, "lifetime.end", "void 0", lifetimeMarker},
    {Before, 22, "lifetime.start", "void i64 0", lifetimeMarker},
    {From, 22, "lifetime.start", "void 0", lifetimeMarker},
    {Before, 22, "masked.gather", "0 1 i32 mask 0", maskedAccess},
    {From, 22, "masked.gather", "0 1 mask 0", maskedAccess},
    {Before, 22, "masked.load", "0 1 i32 mask 0", maskedAccess},
    {From, 22, "masked.load", "0 1 mask 0", maskedAccess},
    {Before, 22, "masked.scatter", "void 0 1 i32 mask", maskedAccess},
    {From, 22, "masked.scatter", "void 0 1 mask", maskedAccess},
    {Before, 22, "masked.store", "void 0 1 i32 mask", maskedAccess},
    {From, 22, "masked.store", "void 0 1 mask", maskedAccess},
    // LLVM 20 and 21 have these two, but give a zero the wrong sign on x86.
    {From, 22, "maximumnum", "0 0 0", orderedNumber},
    {From, 22, "minimumnum", "0 0 0", orderedNumber},
    {Before, 22, "nvvm.barrier0.and", "i32 i32", upgraded},
    {Before, 22, "nvvm.barrier0.or", "i32 i32", upgraded},
    {Before, 22, "nvvm.barrier0.popc", "i32 i32", upgraded},
    {From, 22, "vector.partial.reduce.add", "0 0 1", asItIs},
    {Before, 22, "vector.splice", "0 0 0 i32", vectorSplice},
    {From, 22, "vector.splice.left", "0 0 0 i32", vectorSplice},
    {From, 22, "vector.splice.right", "0 0 0 i32", vectorSplice},

    {Before, 23, "clear_cache", "void ptr ptr", asItIs},
    {From, 23, "clear_cache", "void 0 0", asItIs},
    {Before, 23, "convert.from.fp16", "0 i16", upgraded},
    {Before, 23, "convert.to.fp16", "i16 0", upgraded},
    {Before, 23, "masked.compressstore", "void 0 ptr mask", asItIs},
    {From, 23, "masked.compressstore", "void 0 1 mask", asItIs},
    {Before, 23, "masked.expandload", "0 ptr mask 0", asItIs},
    {From, 23, "masked.expandload", "0 1 mask 0", asItIs},
    {Before, 23, "returnaddress", "ptr i32", asItIs},
    {From, 23, "returnaddress", "0 i32", asItIs},
};

constexpr Renaming renamedIntrinsics[] = {
    {"experimental.vector.extract", "vector.extract", 15},
    {"experimental.vector.insert", "vector.insert", 15},
    {"flt.rounds", "get.rounding", 16},
    {"experimental.vector.deinterleave2", "vector.deinterleave2", 19},
    {"experimental.vector.interleave2", "vector.interleave2", 19},
    {"experimental.vector.reverse", "vector.reverse", 19},
    {"experimental.vector.splice", "vector.splice", 19},
    {"experimental.stepvector", "stepvector", 20},
    {"nvvm.bar.sync", "nvvm.barrier.cta.sync.aligned.all", 21},
    {"nvvm.barrier", "nvvm.barrier.cta.sync.aligned.count", 21},
    {"nvvm.barrier.sync", "nvvm.barrier.cta.sync.all", 21},
    {"nvvm.barrier.sync.cnt", "nvvm.barrier.cta.sync.count", 21},
    {"experimental.vector.partial.reduce.add", "vector.partial.reduce.add", 22},
};

} // namespace
