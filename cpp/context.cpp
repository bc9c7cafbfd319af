// Contexts, each with its pointer mode and a record of the errors that LLVM reports through it.

#include "bridge.h"

#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"

namespace {

struct ReportedErrors {
  std::string text;
  uint64_t cookie = 0;
};

// Without a handler, LLVM ends the process at the first error.
struct ErrorRecorder final : DiagnosticHandler {
  bool handleDiagnostics(const DiagnosticInfo &info) override {
    if (info.getSeverity() != DS_Error)
      return true;
    if (errors.text.empty()) {
      if (auto *assembly = dyn_cast<DiagnosticInfoInlineAsm>(&info))
        errors.cookie = assembly->getLocCookie();
      else if (auto *source = dyn_cast<DiagnosticInfoSrcMgr>(&info))
        errors.cookie = source->getLocCookie();
    }
    raw_string_ostream out(errors.text);
    DiagnosticPrinterRawOStream printer(out);
    info.print(printer);
    out << '\n';
    return true;
  }

  mutable ReportedErrors errors;
};

} // namespace

LLVMContextRef lc_context_create(bool opaque_pointers) {
  auto *context = new LLVMContext();
  compat::choosePointers(*context, opaque_pointers);
  context->setDiagnosticHandler(std::make_unique<ErrorRecorder>());
  return wrap(context);
}

void lc_context_dispose(LLVMContextRef context) { delete unwrap(context); }

bool lc_context_take_errors(LLVMContextRef context, LcSink text, uint64_t *cookie) {
  auto *recorder = static_cast<const ErrorRecorder *>(unwrap(context)->getDiagHandlerPtr());
  ReportedErrors errors = std::exchange(recorder->errors, {});
  put(text, errors.text);
  *cookie = errors.cookie;
  return !errors.text.empty();
}
