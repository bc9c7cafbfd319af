// Contexts, each with its pointer mode and a record of what LLVM reports through it.

#include "contain.h"

#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"

namespace {

struct Reported {
  bool isError;
  std::string text;
  uint64_t cookie = 0;
};

// Without a handler, LLVM ends the process at the first error.
struct Recorder final : DiagnosticHandler {
  bool handleDiagnostics(const DiagnosticInfo &info) override {
    if (info.getSeverity() != DS_Error && info.getSeverity() != DS_Warning)
      return true;
    Reported entry{info.getSeverity() == DS_Error, {}};
    if (auto *assembly = dyn_cast<DiagnosticInfoInlineAsm>(&info))
      entry.cookie = assembly->getLocCookie();
    else if (auto *source = dyn_cast<DiagnosticInfoSrcMgr>(&info))
      entry.cookie = source->getLocCookie();
    raw_string_ostream out(entry.text);
    DiagnosticPrinterRawOStream printer(out);
    info.print(printer);
    out.flush();
    reported.push_back(std::move(entry));
    // After most errors a back end carries on with code that is broken, and may crash on it.
    bool isHarmless = isa<DiagnosticInfoSrcMgr, DiagnosticInfoDontCall>(info);
    if (info.getSeverity() == DS_Error && !isHarmless)
      escape(LC_ENDED_FATALLY, "it reported an error");
    return true;
  }

  mutable std::vector<Reported> reported;
};

} // namespace

void warn(LLVMContext &context, const Twine &message) {
  auto *recorder = static_cast<const Recorder *>(context.getDiagHandlerPtr());
  recorder->reported.push_back({false, message.str()});
}

LLVMContextRef lc_context_create(bool opaque_pointers) {
  auto *context = new LLVMContext();
  compat::choosePointers(*context, opaque_pointers);
  context->setDiagnosticHandler(std::make_unique<Recorder>());
  return wrap(context);
}

void lc_context_dispose(LLVMContextRef context) { delete unwrap(context); }

void lc_context_take_diagnostics(LLVMContextRef context, void *state,
                                 void (*take)(void *state, const LcDiagnostic *diagnostic)) {
  auto *recorder = static_cast<const Recorder *>(unwrap(context)->getDiagHandlerPtr());
  for (const Reported &entry : std::exchange(recorder->reported, {})) {
    LcDiagnostic diagnostic{entry.isError, borrow(entry.text), entry.cookie};
    take(state, &diagnostic);
  }
}
