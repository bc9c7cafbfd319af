#include "driver.h"

#include <llvm-c/Transforms/PassBuilder.h>

#include <cmath>

static unsigned idOf(const string &name) {
  return LLVMLookupIntrinsicID(("llvm." + name).c_str(), name.size() + 5);
}

// Declares the intrinsic by its number, and shows what the guest can learn about it.
static Value intrinsic(const string &name, Types types = {}) {
  unsigned id = idOf(name);
  size_t length;
  show(name, LLVMIntrinsicGetName(id, &length));
  if (!LLVMIntrinsicIsOverloaded(id))
    types.clear();
  else
    SHOW(LLVMIntrinsicCopyOverloadedName(id, types.data(), types.size(), &length)),
        SHOW(LLVMIntrinsicCopyOverloadedName2(module, id, types.data(), types.size(), &length));
  SHOW(LLVMIntrinsicGetType(context, id, types.data(), types.size()));
  Value function = LLVMGetIntrinsicDeclaration(module, id, types.data(), types.size());
  SHOW(function), SHOW(LLVMGetIntrinsicID(function) == id);
  SHOW(LLVMGetNamedFunction(module, LLVMGetValueName(function)) == function);
  return function;
}

// Calls it with a zero for each argument, or 1 where 0 is no alignment.
static void callWithZeros(const string &name, Types types = {}) {
  Value function = intrinsic(name, types);
  Values arguments;
  for (Value parameter = LLVMGetFirstParam(function); parameter;
       parameter = LLVMGetNextParam(parameter))
    arguments.push_back(LLVMTypeOf(parameter) == i32 && contains(name, "masked")
                            ? integer(i32, 1)
                            : LLVMConstNull(LLVMTypeOf(parameter)));
  SHOW(call(function, arguments));
}

static string since(unsigned release, const string &name) {
  return GUEST < release ? "experimental." + name : name;
}

CASE(everyChangedIntrinsicVerifies) {
  Type four = LLVMVectorType(i32, 4), two = LLVMVectorType(i32, 2);
  Type address = LLVMPointerType(four, 0), addresses = LLVMVectorType(LLVMPointerType(i32, 0), 4);
  define("f", none, {}, true);
  callWithZeros(since(15, "vector.extract"), {two, four});
  callWithZeros(since(15, "vector.insert"), {four, two});
  callWithZeros(GUEST < 16 ? "flt.rounds" : "get.rounding");
  callWithZeros("annotation", GUEST < 16 ? Types{i32} : Types{i32, ptr});
  callWithZeros("ptr.annotation", GUEST < 16 ? Types{ptr} : Types{ptr, ptr});
  callWithZeros("var.annotation", {ptr, ptr});
  for (const char *name :
       {"xray.customevent", "xray.typedevent", "stacksave", "stackrestore", "eh.typeid.for",
        "va_start", "va_copy", "va_end", "thread.pointer", "clear_cache", "returnaddress"})
    callWithZeros(name, {ptr});
  callWithZeros(since(19, "vector.reverse"), {four});
  callWithZeros(since(20, "stepvector"), {four});
  callWithZeros("masked.load", {four, address}), callWithZeros("masked.store", {four, address});
  callWithZeros("masked.gather", {four, addresses}),
      callWithZeros("masked.scatter", {four, addresses});
  for (const char *name : {"masked.expandload", "masked.compressstore"})
    callWithZeros(name, GUEST < 23 ? Types{four} : Types{four, ptr});
#if GUEST < 23
  callWithZeros("convert.from.fp16", {f32}), callWithZeros("convert.to.fp16", {f32});
#endif
#if GUEST >= 19
  callWithZeros("allow.ubsan.check");
#endif
#if GUEST >= 19 && GUEST < 22
  callWithZeros("experimental.vp.splat", {four});
#endif
#if GUEST >= 20
  callWithZeros("fake.use");
#endif
  LLVMBuildRetVoid(builder);
  SHOW(isValid()), SHOW(idOf("no.such.intrinsic"));
}

#if GUEST >= 16
CASE(predicatedIntrinsics, 16) {
  define("f", none);
  for (const char *name : {"vp.abs", "vp.ctlz", "vp.cttz"})
    callWithZeros(name, {LLVMVectorType(i32, 4)});
  LLVMBuildRetVoid(builder);
  SHOW(isValid());
}
#endif

#if GUEST >= 17
CASE(interleaving, 17) {
  define("f", none);
  for (const char *name : {"vector.interleave2", "vector.deinterleave2"})
    callWithZeros(since(19, name), {LLVMVectorType(i32, 4)});
  LLVMBuildRetVoid(builder);
  SHOW(isValid());
}
#endif

static Value lane(Value vector, int index) {
  return LLVMBuildExtractElement(builder, vector, integer(i32, index), "");
}

CASE(memoryIntrinsicsRun) {
  Type four = LLVMVectorType(i64, 4), address = LLVMPointerType(four, 0);
  Value function = define("main", i64, {i64}), slot = LLVMBuildAlloca(builder, four, "");
  Value bytes = LLVMBuildPointerCast(builder, slot, ptr, "");
  Values marked = GUEST < 22 ? Values{integer(i64, 32), bytes} : Values{bytes};
  // By name, as code that was written from an example of IR does.
  Value start =
      LLVMAddFunction(module, GUEST < 15 ? "llvm.lifetime.start.p0i8" : "llvm.lifetime.start.p0",
                      functionType(none, GUEST < 22 ? Types{i64, ptr} : Types{ptr}));
  Value marker = call(start, marked);
  LLVMAddCallSiteAttribute(marker, marked.size(),
                           LLVMCreateEnumAttribute(context, attributeKind("nonnull"), 0));
  SHOW(start), SHOW(LLVMGetCallSiteAttributeCount(marker, marked.size()));
  auto numbers = [](int base) {
    return vectorOf({integer(i64, base), integer(i64, base + 1), integer(i64, base + 2),
                     integer(i64, base + 3)});
  };
  LLVMBuildStore(builder, numbers(10), slot);
  Value odd = vectorOf({integer(i1, 0), integer(i1, 1), integer(i1, 0), integer(i1, 1)});
  Value store = intrinsic("masked.store", {four, address});
#if GUEST < 22
  call(store, {numbers(20), slot, integer(i32, 8), odd});
  Value splice = intrinsic(since(19, "vector.splice"), {four}), left = splice;
#else
  LLVMSetInstrParamAlignment(call(store, {numbers(20), slot, odd}), 2, 8);
  Value splice = intrinsic("vector.splice.right", {four}),
        left = intrinsic("vector.splice.left", {four});
#endif
  SHOW(contains(printed(), ", i32 8, <4 x i1>") || contains(printed(), "ptr align 8 %"));
  Value all = LLVMBuildLoad2(builder, four, slot, "");
  all = call(splice, {all, numbers(30), integer(i32, GUEST < 22 ? -3 : 3)});
  all = call(left, {all, numbers(40), integer(i32, 1)});
  call(intrinsic("lifetime.end", {ptr}), marked);
  LLVMBuildRet(builder, LLVMBuildExtractElement(builder, all, LLVMGetParam(function, 0), ""));
  for (int index = 0; index < 4; ++index)
    SHOW(run(index));
  SHOW(lane(numbers(1), 2));
}

#if GUEST >= 16
CASE(threadLocalAddress) {
  Value global = LLVMAddGlobal(module, i64, "g");
  LLVMSetThreadLocal(global, true);
  define("f", ptr);
  LLVMBuildRet(builder, call(intrinsic("threadlocal.address", {ptr}), {global}));
  SHOW(contains(assembly(machineFor("x86_64-unknown-linux-gnu")), "g@GOTTPOFF"));
}
#endif

#if GUEST >= 17
// Runs the intrinsic on numbers that the optimiser cannot see, and shows each part of the result.
static void compute(const char *name, Types types, Values arguments) {
  module = LLVMModuleCreateWithNameInContext("", context);
  Value function = define("main", i64, {i64});
  for (Value &argument : arguments) {
    Value slot = LLVMBuildAlloca(builder, LLVMTypeOf(argument), "");
    LLVMBuildStore(builder, argument, slot);
    LLVMSetVolatile(argument = LLVMBuildLoad2(builder, LLVMTypeOf(argument), slot, ""), true);
  }
  Value result = call(intrinsic(name, types), arguments);
  LLVMSetInstructionCallConv(result, LLVMCCallConv);
  Values parts = {result};
  if (LLVMGetTypeKind(LLVMTypeOf(result)) == LLVMStructTypeKind)
    parts = {LLVMBuildExtractValue(builder, result, 0, ""),
             LLVMBuildExtractValue(builder, result, 1, "")};
  if (LLVMGetTypeKind(LLVMTypeOf(result)) == LLVMVectorTypeKind)
    parts = {lane(result, 0), lane(result, 1)};
  for (Value &part : parts)
    part = LLVMGetTypeKind(LLVMTypeOf(part)) == LLVMIntegerTypeKind
               ? LLVMBuildSIToFP(builder, part, f64, "")
               : LLVMBuildFPCast(builder, part, f64, "");
  Value isSecond = LLVMBuildTrunc(builder, LLVMGetParam(function, 0), i1, "");
  LLVMBuildRet(builder, LLVMBuildBitCast(
                            builder, LLVMBuildSelect(builder, isSecond, parts.back(), parts[0], ""),
                            i64, ""));
  for (unsigned index = 0; index < parts.size(); ++index) {
    long long bits = run(index);
    double number;
    memcpy(&number, &bits, sizeof number);
    SHOW(number);
  }
}

CASE(laterMathematics) {
  Value half = real(f64, 0.5), pair = vectorOf({real(f32, 0.25), real(f32, -0.75)});
  compute("ldexp", {f64, i32}, {half, integer(i32, -3)});
  compute("ldexp", {LLVMTypeOf(pair), LLVMVectorType(i32, 2)},
          {pair, vectorOf({integer(i32, 2), integer(i32, 5)})});
  compute("frexp", {f32, i32}, {real(f32, 24)});
  for (string name : {"minimum", "maximum"}) {
    for (double other : {2.0, -0.0, double(NAN)})
      compute(name.c_str(), {f64}, {real(f64, 0), real(f64, other)});
    compute(("vector.reduce.f" + name).c_str(), {LLVMTypeOf(pair)}, {pair});
  }
#if GUEST >= 18
  compute("exp10", {f64}, {half});
#endif
#if GUEST >= 19
  for (const char *name : {"tan", "asin", "acos", "atan", "sinh", "cosh", "tanh"})
    compute(name, {f64}, {half}), compute(name, {LLVMTypeOf(pair)}, {pair});
  for (const char *name : {"scmp", "ucmp"})
    for (int left : {-1, 2, 3})
      compute(name, {i8, i32}, {integer(i32, left), integer(i32, 2)});
#endif
#if GUEST >= 20
  compute("atan2", {f64}, {half, real(f64, -2)}), compute("sincos", {f64}, {half});
  for (const char *name : {"minimumnum", "maximumnum"})
    for (auto [left, right] : {std::pair{1.0, 2.0}, {NAN, 2.0}, {1.0, NAN}})
      compute(name, {f64}, {real(f64, left), real(f64, right)});
#endif
#if GUEST >= 22 // Earlier back ends for x86 get the sign wrong.
  for (const char *name : {"minimumnum", "maximumnum"})
    for (double zero : {0.0, -0.0})
      compute(name, {f64}, {real(f64, zero), real(f64, -zero)});
#endif
#if GUEST >= 21
  for (double number : {2.75, -3.0, -double(INFINITY)})
    compute("modf", {f64}, {real(f64, number)});
#endif
}
#endif

CASE(kernels) {
  Value function = define("kernel", none);
#if GUEST < 20
  Value fields[] = {function, LLVMMDStringInContext(context, TEXT("kernel")), integer(i32, 1),
                    LLVMMDStringInContext(context, TEXT("maxntidx")), integer(i32, 64)};
  LLVMAddNamedMetadataOperand(module, "nvvm.annotations", LLVMMDNodeInContext(context, fields, 5));
#else
  LLVMSetFunctionCallConv(function, LLVMPTXKernelCallConv);
#endif
#if GUEST < 21
  call(intrinsic("nvvm.barrier0"), {});
#else
  LLVMAddTargetDependentFunctionAttr(function, "nvvm.maxntid", "64");
  call(intrinsic("nvvm.barrier.cta.sync.aligned.all"), {integer(i32, 0)});
#endif
  LLVMBuildRetVoid(builder);
  string code = assembly(machineFor("nvptx64-nvidia-cuda", "sm_70"));
  SHOW(contains(code, ".entry kernel")), SHOW(contains(code, ".maxntid 64")),
      SHOW(contains(code, "bar.sync"));
}

// A generator that yields once: its first part stores 1, and its resumed part 2.
CASE(coroutines) {
  parse("@state = global i64 0\n declare BYTES @malloc(i64)");
  Value state = LLVMGetNamedGlobal(module, "state"), null = LLVMConstNull(ptr), no = integer(i1, 0);
  Value generator = define("generator", ptr),
        noToken = LLVMConstNull(LLVMTokenTypeInContext(context));
  LLVMAddAttributeAtIndex(
      generator, LLVMAttributeFunctionIndex,
      GUEST < 15 ? LLVMCreateStringAttribute(context, TEXT("coroutine.presplit"), TEXT("0"))
                 : LLVMCreateEnumAttribute(context, attributeKind("presplitcoroutine"), 0));
  Value id = call(intrinsic("coro.id"), {integer(i32, 0), null, null, null});
  Value memory =
      call(LLVMGetNamedFunction(module, "malloc"), {call(intrinsic("coro.size", {i64}), {})});
  Value handle = call(intrinsic("coro.begin"), {id, memory});
  auto resumed = addBlock(generator), out = addBlock(generator);
  for (int step : {1, 2}) {
    LLVMBuildStore(builder, integer(i64, step), state);
    Value choice = LLVMBuildSwitch(builder, call(intrinsic("coro.suspend"), {noToken, no}), out, 1);
    LLVMAddCase(choice, integer(i8, 0), resumed);
    LLVMPositionBuilderAtEnd(builder, step == 1 ? resumed : out);
  }
  SHOW(call(intrinsic("coro.end"), GUEST < 18 ? Values{handle, no} : Values{handle, no, noToken}));
  LLVMBuildRet(builder, handle);
  define("main", i64, {i64});
  call(intrinsic("coro.resume"), {call(generator, {})});
  LLVMBuildRet(builder, LLVMBuildLoad2(builder, i64, state, ""));
  SHOW(LLVMRunPasses(module,
                     GUEST < 15 ? "function(coro-early),cgscc(coro-split),function(coro-cleanup)"
                                : "default<O0>",
                     nullptr, LLVMCreatePassBuilderOptions()));
  SHOW(run());
}

// Text in the guest's forms, and then a call by hand of what it declared.
CASE(intrinsicsOfReadModules) {
  string name = GUEST < 15 ? "llvm.lifetime.start.p0i8" : "llvm.lifetime.start.p0";
  parse("declare void @" + name + (GUEST < 22 ? "(i64, BYTES)\n" : "(BYTES)\n") +
        "define i64 @main(i64 %x) { %p = alloca i8\n call void @" + name +
        (GUEST < 22 ? "(i64 1, BYTES %p)" : "(BYTES %p)") + "\n ret i64 %x }");
  Value slot = instructionAt("main", 0), callee = LLVMGetCalledValue(instructionAt("main", 1));
  SHOW(LLVMGetIntrinsicID(callee) == idOf("lifetime.start"));
  LLVMPositionBuilderBefore(builder, instructionAt("main", 2));
  call(LLVMGetNamedFunction(module, name.c_str()),
       GUEST < 22 ? Values{integer(i64, 1), slot} : Values{slot});
  SHOW(run(4));
#if GUEST >= 20
  SHOW(LLVMGetNamedFunctionWithLength(module, "mainly", 4));
#endif
#if GUEST >= 22
  SHOW(LLVMGetOrInsertFunction(module, TEXT("main"), functionType(none, {})));
  SHOW(LLVMGetOrInsertFunction(module, TEXT("llvm.lifetime.end.p0"), functionType(none, {ptr})));
#endif
}

CASE(declarationsOutliveTheOptimiser) {
  Value save = intrinsic("stacksave", {ptr});
  for (const char *name : {"first", "second"}) {
    define(name, ptr);
    LLVMBuildRet(builder, call(save, {}));
    SHOW(LLVMRunPasses(module, "globaldce", nullptr, LLVMCreatePassBuilderOptions()));
    auto passes = LLVMCreatePassManager();
    LLVMRunPassManager(passes, module);
    SHOW(save), SHOW(isValid());
  }
  parse(printed()), parse(printed());
  SHOW(isValid());
}

CASE(changedIntrinsicsOfTargets) {
  Type four = LLVMVectorType(i32, 4);
  Value function = define("f", four, {four}), x = LLVMGetParam(function, 0);
#if GUEST < 22
  x = call(LLVMGetIntrinsicDeclaration(module, idOf("x86.avx512.vpdpbusd.128"), nullptr, 0),
           {x, x, x});
#endif
#if GUEST < 19
  callWithZeros("experimental.patchpoint.i64");
#endif
  LLVMBuildRet(builder, x);
  SHOW(isValid());
}

#if GUEST >= 19
CASE(libraryNamesStayFree) {
  define("f", f64);
  LLVMBuildRet(builder, call(intrinsic("tan", {f64}), {real(f64, 1)}));
  SHOW(LLVMAddFunction(module, "tan", functionType(f64, {f64})));
}

CASE(intrinsicWithNoCounterpart, 19) {
  define("f", none);
  SHOW(call(LLVMAddFunction(module, "llvm.readsteadycounter", functionType(i64, {})), {}));
}
#endif
