// Contexts, each with its pointer mode and a record of what LLVM reports through it.

#include "contain.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"

namespace {

struct Reported {
  uint32_t kind = LC_REPORTED_WARNING;
  std::string text, function, file, pass, name;
  uint64_t cookie = 0;
  unsigned line = 0, column = 0;
  // Each key, then its value.
  std::vector<std::string> arguments;

  void setPlace(const DiagnosticInfoWithLocationBase &info) {
    function = info.getFunction().getName().str();
    if (!info.isLocationAvailable())
      return;
    StringRef path;
    info.getLocation(path, line, column);
    file = path.str();
  }

  void setOrigin(const DiagnosticInfoOptimizationBase &info) {
    setPlace(info);
    // The vectoriser goes without its name for the loops that were marked for it.
    pass = StringRef(info.getPassName()).str();
    if (pass.empty())
      pass = "loop-vectorize";
    name = info.getRemarkName().str();
    for (const DiagnosticInfoOptimizationBase::Argument &argument : info.getArgs())
      arguments.insert(arguments.end(), {argument.Key, argument.Val});
    if (info.getSeverity() != DS_Remark)
      return;
    text = info.getMsg();
    kind = info.isPassed()   ? LC_REPORTED_PASSED
           : info.isMissed() ? LC_REPORTED_MISSED
                             : LC_REPORTED_ANALYSIS;
  }
};

Reported describe(const DiagnosticInfo &info) {
  Reported entry;
  if (info.getSeverity() == DS_Error)
    entry.kind = LC_REPORTED_ERROR;
  raw_string_ostream out(entry.text);
  DiagnosticPrinterRawOStream printer(out);
  info.print(printer);
  out.flush();
  if (auto *assembly = dyn_cast<DiagnosticInfoInlineAsm>(&info))
    entry.cookie = assembly->getLocCookie();
  else if (auto *source = dyn_cast<DiagnosticInfoSrcMgr>(&info))
    entry.cookie = source->getLocCookie();
  else if (auto *remark = dyn_cast<DiagnosticInfoOptimizationBase>(&info))
    entry.setOrigin(*remark);
  else if (auto *unsupported = dyn_cast<DiagnosticInfoUnsupported>(&info))
    entry.setPlace(*unsupported);
  else if (auto *limit = dyn_cast<DiagnosticInfoResourceLimit>(&info))
    entry.function = limit->getFunction().getName().str();
  return entry;
}

// BPF has no runtime library, so its back end objects to calling `memcpy` and its like, even where
// the module has the function. The call that it writes is right.
bool objectsToDefinedFunction(const DiagnosticInfo &info) {
  auto *unsupported = dyn_cast<DiagnosticInfoUnsupported>(&info);
  if (!unsupported)
    return false;
  std::string text = describe(info).text;
  constexpr StringLiteral start = "A call to built-in function '";
  size_t at = StringRef(text).rfind(start);
  if (at == StringRef::npos)
    return false;
  StringRef name = StringRef(text).substr(at + start.size()).split('\'').first;
  const Function *callee = unsupported->getFunction().getParent()->getFunction(name);
  return callee && !callee->isDeclarationForLinker() && !callee->hasPrivateLinkage() &&
         callee->getCallingConv() == CallingConv::C;
}

// Without a handler, LLVM ends the process at the first error.
struct Recorder final : DiagnosticHandler {
  bool handleDiagnostics(const DiagnosticInfo &info) override {
    if (!isWanted(info) || objectsToDefinedFunction(info))
      return true;
    reported.push_back(describe(info));
    // After most errors a back end carries on with code that is broken, and may crash on it.
    bool isHarmless = isa<DiagnosticInfoSrcMgr, DiagnosticInfoDontCall>(info);
    if (info.getSeverity() == DS_Error && !isHarmless)
      escape(LC_ENDED_FATALLY, "it reported an error");
    return true;
  }

  bool isWanted(const DiagnosticInfo &info) const {
    if (info.getSeverity() == DS_Error || info.getSeverity() == DS_Warning)
      return true;
    auto *remark = dyn_cast<DiagnosticInfoOptimizationBase>(&info);
    if (!remark || remark->isVerbose())
      return false;
    return StringRef(remark->getPassName()).empty() ? hears("loop-vectorize") : remark->isEnabled();
  }

  // Counting the instructions after each pass takes quadratic time.
  bool hears(StringRef pass) const {
    return passes.count(pass) || (passes.count("*") && pass != "size-info");
  }

  bool isAnalysisRemarkEnabled(StringRef pass) const override { return hears(pass); }
  bool isMissedOptRemarkEnabled(StringRef pass) const override { return hears(pass); }
  bool isPassedOptRemarkEnabled(StringRef pass) const override { return hears(pass); }
  bool isAnyRemarkEnabled() const override { return !passes.empty(); }

  mutable std::vector<Reported> reported;
  // Those whose remarks are recorded.
  mutable StringSet<> passes;
};

const Recorder &recorderOf(const LLVMContext &context) {
  return *static_cast<const Recorder *>(context.getDiagHandlerPtr());
}

} // namespace

void warn(LLVMContext &context, const Twine &message) {
  recorderOf(context).reported.emplace_back().text = message.str();
}

LLVMContextRef lc_context_create(bool opaque_pointers) {
  auto *context = new LLVMContext();
  compat::choosePointers(*context, opaque_pointers);
  context->setDiagnosticHandler(std::make_unique<Recorder>());
  return wrap(context);
}

void lc_context_dispose(LLVMContextRef context) { delete unwrap(context); }

void lc_context_set_remarks(LLVMContextRef context, const LcStr *passes, size_t len) {
  StringSet<> &heard = recorderOf(*unwrap(context)).passes;
  heard.clear();
  for (size_t i = 0; i < len; ++i)
    heard.insert(view(passes[i]));
}

void lc_context_copy_remarks(LLVMContextRef to, LLVMContextRef from) {
  recorderOf(*unwrap(to)).passes = recorderOf(*unwrap(from)).passes;
}

void lc_context_take_diagnostics(LLVMContextRef context, void *state,
                                 void (*take)(void *state, const LcDiagnostic *diagnostic)) {
  for (const Reported &entry : std::exchange(recorderOf(*unwrap(context)).reported, {})) {
    SmallVector<LcStr, 16> arguments;
    for (const std::string &word : entry.arguments)
      arguments.push_back(borrow(word));
    LcDiagnostic diagnostic{entry.kind,         borrow(entry.text), entry.cookie, borrow(entry.function),
                            borrow(entry.file), entry.line,         entry.column, borrow(entry.pass),
                            borrow(entry.name), arguments.data(),   arguments.size()};
    take(state, &diagnostic);
  }
}
