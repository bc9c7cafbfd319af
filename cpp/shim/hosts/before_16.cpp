// What came in LLVM 16.

#include "../shim.h"

#include "llvm-c/ExecutionEngine.h"
#include "llvm/ExecutionEngine/Orc/RTDyldObjectLinkingLayer.h"
#include "llvm/ExecutionEngine/RTDyldMemoryManager.h"

namespace {

std::unique_ptr<StandardInstrumentations> newInstrumentation(LLVMContext &,
                                                             const PassOptions &options) {
  return std::make_unique<StandardInstrumentations>(options.logs, options.verifiesEach);
}

bool setInlinerThreshold(PipelineTuningOptions &, int) { return false; }

// Shared by the memory managers of one layer.
struct MemoryCallbacks {
  void *state;
  void *(*start)(void *);
  void (*terminate)(void *);
  LLVMMemoryManagerAllocateCodeSectionCallback allocateCode;
  LLVMMemoryManagerAllocateDataSectionCallback allocateData;
  LLVMMemoryManagerFinalizeMemoryCallback finalize;
  LLVMMemoryManagerDestroyCallback destroy;

  ~MemoryCallbacks() { terminate(state); }
};

// The memory of one object.
struct CallbackMemory : RTDyldMemoryManager {
  std::shared_ptr<MemoryCallbacks> callbacks;
  void *state = callbacks->start(callbacks->state);

  explicit CallbackMemory(std::shared_ptr<MemoryCallbacks> shared) : callbacks(std::move(shared)) {}
  ~CallbackMemory() override { callbacks->destroy(state); }

  uint8_t *allocateCodeSection(uintptr_t size, unsigned alignment, unsigned section,
                               StringRef name) override {
    return callbacks->allocateCode(state, size, alignment, section, name.str().c_str());
  }

  uint8_t *allocateDataSection(uintptr_t size, unsigned alignment, unsigned section, StringRef name,
                               bool isReadOnly) override {
    return callbacks->allocateData(state, size, alignment, section, name.str().c_str(), isReadOnly);
  }

  bool finalizeMemory(std::string *cause) override {
    char *message = nullptr;
    bool failed = callbacks->finalize(state, &message);
    if (message && cause)
      *cause = message;
    free(message);
    return failed;
  }
};

} // namespace

EXPORT orc::ObjectLayer *
SHIM(LLVMOrcCreateRTDyldObjectLinkingLayerWithMCJITMemoryManagerLikeCallbacks)(
    orc::ExecutionSession *session, void *state, void *(*start)(void *), void (*terminate)(void *),
    LLVMMemoryManagerAllocateCodeSectionCallback allocateCode,
    LLVMMemoryManagerAllocateDataSectionCallback allocateData,
    LLVMMemoryManagerFinalizeMemoryCallback finalize, LLVMMemoryManagerDestroyCallback destroy) {
  std::shared_ptr<MemoryCallbacks> callbacks(
      new MemoryCallbacks{state, start, terminate, allocateCode, allocateData, finalize, destroy});
  return new orc::RTDyldObjectLinkingLayer(
      *session, [callbacks] { return std::make_unique<CallbackMemory>(callbacks); });
}
