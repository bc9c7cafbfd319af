#include "driver.h"

#include <llvm-c/LLJIT.h>
#include <llvm-c/OrcEE.h>
#if GUEST >= 18
#include <llvm-c/LLJITUtils.h>
#endif

#include <sys/mman.h>

using Jit = LLVMOrcLLJITRef;
using Layer = LLVMOrcObjectLayerRef;
using Session = LLVMOrcExecutionSessionRef;

static Jit newJit(LLVMOrcLLJITBuilderObjectLinkingLayerCreatorFunction layer = nullptr) {
  auto options = LLVMOrcCreateLLJITBuilder();
  if (layer)
    LLVMOrcLLJITBuilderSetObjectLinkingLayerCreator(options, layer, nullptr);
  Jit jit;
  SHOW(LLVMOrcCreateLLJIT(&jit, options));
  return jit;
}

static void add(Jit jit, const char *text) {
#if GUEST < 21
  auto shared = LLVMOrcCreateNewThreadSafeContext();
  context = LLVMOrcThreadSafeContextGetContext(shared);
  SHOW(LLVMPointerType(LLVMInt8TypeInContext(context), 0));
#else
  auto shared = LLVMOrcCreateNewThreadSafeContextFromLLVMContext(context = LLVMContextCreate());
#endif
  parse(text);
  SHOW(LLVMOrcLLJITAddLLVMIRModule(jit, LLVMOrcLLJITGetMainJITDylib(jit),
                                   LLVMOrcCreateNewThreadSafeModule(module, shared)));
}

static long long callIn(Jit jit, const char *name) {
  LLVMOrcExecutorAddress address;
  if (describe(LLVMOrcLLJITLookup(jit, &address, name)) != "success")
    return -1;
  return reinterpret_cast<long long (*)()>(address)();
}

static const char *const answer = "define i64 @answer() { ret i64 42 }";

CASE(jitRuns) {
  Jit jit = newJit();
  auto library = LLVMOrcLLJITGetMainJITDylib(jit);
  auto asked = [](LLVMOrcDefinitionGeneratorRef, void *, LLVMOrcLookupStateRef *, LLVMOrcLookupKind,
                  LLVMOrcJITDylibRef, LLVMOrcJITDylibLookupFlags, LLVMOrcCLookupSet names, size_t) {
    SHOW(LLVMOrcSymbolStringPoolEntryStr(names[0].Name));
    return LLVMErrorRef();
  };
#if GUEST < 15
  LLVMOrcJITDylibAddGenerator(library, LLVMOrcCreateCustomCAPIDefinitionGenerator(asked, nullptr));
#else
  LLVMOrcJITDylibAddGenerator(library,
                              LLVMOrcCreateCustomCAPIDefinitionGenerator(asked, nullptr, nullptr));
#endif
  add(jit, answer);
  SHOW(callIn(jit, "answer")), SHOW(callIn(jit, "absent"));
#if GUEST >= 17
  add(jit,
      "declare i64 @labs(i64)\n define i64 @size() { %r = call i64 @labs(i64 -6) nobuiltin  ret i64 %r }");
  SHOW(callIn(jit, "size"));
#endif
  LLVMOrcDefinitionGeneratorRef archive;
#if GUEST < 17
  SHOW(LLVMOrcCreateStaticLibrarySearchGeneratorForPath(
      &archive, LLVMOrcLLJITGetObjLinkingLayer(jit), "absent.a", nullptr));
#elif GUEST >= 21
  SHOW(LLVMOrcCreateStaticLibrarySearchGeneratorForPath(
      &archive, LLVMOrcLLJITGetObjLinkingLayer(jit), "absent.a"));
#endif
  SHOW(LLVMOrcDisposeLLJIT(jit));
}

#if GUEST >= 17
CASE(jitTakesObjects) {
  Jit jit = newJit();
  parse(answer);
  LLVMMemoryBufferRef object;
  char *error;
  LLVMTargetMachineEmitToMemoryBuffer(machineFor(LLVMOrcLLJITGetTripleString(jit)), module,
                                      LLVMObjectFile, &error, &object);
  auto tracker = LLVMOrcJITDylibCreateResourceTracker(LLVMOrcLLJITGetMainJITDylib(jit));
  SHOW(LLVMOrcObjectLayerAddObjectFileWithRT(LLVMOrcLLJITGetObjLinkingLayer(jit), tracker, object));
  SHOW(callIn(jit, "answer")), SHOW(LLVMOrcResourceTrackerRemove(tracker)),
      SHOW(callIn(jit, "answer"));
}
#endif

#if GUEST >= 18
// Whether it can depends on the linker that the JIT chose, so only the JIT's working is compared.
CASE(jitWithDebugSupport) {
  Jit jit = newJit();
  describe(LLVMOrcLLJITEnableDebugSupport(jit));
  add(jit, answer);
  SHOW(callIn(jit, "answer"));
}
#endif

#if GUEST >= 16
static uint8_t *pages(uintptr_t size) {
  return static_cast<uint8_t *>(mmap(nullptr, size + 1, PROT_READ | PROT_WRITE | PROT_EXEC,
                                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
}

CASE(jitWithOwnMemory) {
  Jit jit = newJit([](void *, Session session, const char *) {
    return LLVMOrcCreateRTDyldObjectLinkingLayerWithMCJITMemoryManagerLikeCallbacks(
        session, nullptr, [](void *) { return show("memory", "started"), (void *)nullptr; },
        [](void *) { show("memory", "terminated"); },
        [](void *, uintptr_t size, unsigned, unsigned, const char *) { return pages(size); },
        [](void *, uintptr_t size, unsigned, unsigned, const char *, LLVMBool) {
          return pages(size);
        },
        [](void *, char **) { return show("memory", "finalized"), 0; },
        [](void *) { show("memory", "destroyed"); });
  });
  add(jit, "define i64 @answer() nounwind { ret i64 42 }");
  SHOW(callIn(jit, "answer")), SHOW(LLVMOrcDisposeLLJIT(jit));
}
#endif

#if GUEST >= 22
CASE(laterLinkingLayers) {
  for (Jit jit :
       {newJit([](void *, Session session, const char *) {
          Layer layer;
          SHOW(LLVMOrcCreateObjectLinkingLayerWithInProcessMemoryManager(&layer, session));
          return layer;
        }),
        newJit([](void *, Session session, const char *) {
          return LLVMOrcCreateRTDyldObjectLinkingLayerWithSectionMemoryManagerReserveAlloc(session,
                                                                                           true);
        })}) {
    add(jit, answer);
    SHOW(callIn(jit, "answer"));
  }
}
#endif

static long long seven() { return 7; }

// Defines `own` by hand, and says that it depends on `answer`.
static void materialize(void *state, LLVMOrcMaterializationResponsibilityRef work) {
  Jit jit = static_cast<Jit>(state);
  auto intern = [=](const char *name) { return LLVMOrcLLJITMangleAndIntern(jit, name); };
  std::remove_pointer_t<LLVMOrcCSymbolMapPairs> resolved = {
      intern("own"), {reinterpret_cast<uintptr_t>(seven), {LLVMJITSymbolGenericFlagsExported, 0}}};
  SHOW(LLVMOrcMaterializationResponsibilityNotifyResolved(work, &resolved, 1));
  LLVMOrcSymbolStringPoolEntryRef needed = intern("answer"), own = intern("own");
  LLVMOrcCDependenceMapPair dependency = {LLVMOrcLLJITGetMainJITDylib(jit), {&needed, 1}};
#if GUEST < 19
  LLVMOrcMaterializationResponsibilityAddDependencies(work, own, &dependency, 1);
  needed = intern("answer");
  LLVMOrcMaterializationResponsibilityAddDependenciesForAll(work, &dependency, 1);
  SHOW(LLVMOrcMaterializationResponsibilityNotifyEmitted(work));
#else
  LLVMOrcCSymbolDependenceGroup group = {{&own, 1}, &dependency, 1};
  SHOW(LLVMOrcMaterializationResponsibilityNotifyEmitted(work, &group, 1));
#endif
  LLVMOrcDisposeMaterializationResponsibility(work);
}

CASE(jitWithOwnUnit) {
  Jit jit = newJit();
  add(jit, answer);
  SHOW(callIn(jit, "answer"));
  LLVMOrcCSymbolFlagsMapPair symbol = {LLVMOrcLLJITMangleAndIntern(jit, "own"),
                                       {LLVMJITSymbolGenericFlagsExported, 0}};
  auto unit = LLVMOrcCreateCustomMaterializationUnit("unit", jit, &symbol, 1, nullptr, materialize,
                                                     nullptr, [](void *) {});
  SHOW(LLVMOrcJITDylibDefine(LLVMOrcLLJITGetMainJITDylib(jit), unit));
  SHOW(callIn(jit, "own"));
}

#if GUEST < 17 && defined(__x86_64__)
CASE(jitLinksWithRuntimeDyld) {
  Jit jit = newJit();
  LLVMOrcRTDyldObjectLinkingLayerRegisterJITEventListener(LLVMOrcLLJITGetObjLinkingLayer(jit),
                                                          LLVMCreateGDBRegistrationListener());
  add(jit, answer);
  SHOW(callIn(jit, "answer"));
}
#endif

#ifdef __x86_64__
CASE(jitsTakeTheGuestsLayout) {
  string text = string("target datalayout = \"e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-") +
                (GUEST < 18 ? "" : "i128:128-") + "f80:128-n8:16:32:64-S128\"\n" + answer;
  Jit jit = newJit();
  add(jit, text.c_str());
  SHOW(callIn(jit, "answer"));
  jit = newJit();
  parse(text);
  SHOW(LLVMOrcLLJITAddLLVMIRModuleWithRT(
      jit, LLVMOrcJITDylibCreateResourceTracker(LLVMOrcLLJITGetMainJITDylib(jit)),
      LLVMOrcCreateNewThreadSafeModule(module, LLVMOrcCreateNewThreadSafeContext())));
  SHOW(callIn(jit, "answer"));

  LLVMExecutionEngineRef engines[3];
  char *error;
  parse(text), SHOW(LLVMCreateExecutionEngineForModule(&engines[0], module, &error));
  parse(text), SHOW(LLVMCreateJITCompilerForModule(&engines[1], module, 0, &error));
  parse(""), SHOW(LLVMCreateMCJITCompilerForModule(&engines[2], module, nullptr, 0, &error));
  parse(text), LLVMAddModule(engines[2], module);
  for (auto engine : engines)
    SHOW(reinterpret_cast<long long (*)()>(LLVMGetFunctionAddress(engine, "answer"))());
}
#endif
