// Reading modules. A host would misread parts of a later release's bitcode without a word, so the
// translator converts that first: in the process under a `shim-NN` feature, else as a program.
// So it does with text that the host's parser refuses.

#include "shim.h"

#include "llvm-c/BitReader.h"
#include "llvm-c/IRReader.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Program.h"

// Writes bitcode for the host to `out`, or gives false and writes the cause.
using Translator = bool(LcStr bitcode, bool typed, LcSink out);
static Translator *linkedTranslator;

EXPORT void lc_shim_set_translator(Translator *translator) { linkedTranslator = translator; }

namespace {

// 0 for text, and for bitcode that does not tell.
unsigned producerOf(MemoryBufferRef input) {
  Expected<std::string> producer = getBitcodeProducerString(input);
  if (errorToBool(producer.takeError()))
    return 0;
  StringRef rest = *producer;
  unsigned release = 0;
  return rest.consume_front("LLVM") && !rest.consumeInteger(10, release) ? release : 0;
}

bool runConverter(StringRef bitcode, bool typed, std::string &out) {
  ErrorOr<std::string> program = sys::findProgramByName(lc_converter);
  if (!program || !sys::fs::can_execute(*program)) {
    out = "that program was not found";
    return false;
  }
  SmallString<128> folder;
  if (std::error_code error = sys::fs::createUniqueDirectory("llvm-compat", folder)) {
    out = "no temporary folder: " + error.message();
    return false;
  }
  std::string input = (folder + "/input").str(), output = (folder + "/output").str(),
              errors = (folder + "/errors").str(), release = std::to_string(host);
  int status = -1;
  auto write = [&](raw_ostream &file) { return file << bitcode, Error::success(); };
  if (!errorToBool(writeToOutput(input, write))) {
    StringRef arguments[] = {*program, "convert", "-",          "--to",
                             release,  "--quiet", "--pointers", typed ? "typed" : "opaque"};
    compat::Maybe<StringRef> streams[] = {StringRef(input), StringRef(output), StringRef(errors)};
    status = sys::ExecuteAndWait(*program, arguments, {}, streams);
  }
  auto written = MemoryBuffer::getFile(status == 0 ? output : errors);
  out = written ? (*written)->getBuffer().str() : "it could not be run";
  sys::fs::remove_directories(folder);
  return status == 0 && written;
}

bool translate(StringRef bitcode, bool typed, std::string &out) {
  if (!linkedTranslator)
    return runConverter(bitcode, typed, out);
  auto append = [](void *state, LcStr more) {
    static_cast<std::string *>(state)->append(more.data, more.len);
  };
  return linkedTranslator({bitcode.data(), bitcode.size()}, typed, {&out, append});
}

// The input in a form that the host reads.
struct Input {
  // Null if the caller's buffer will do, or on failure.
  std::unique_ptr<MemoryBuffer> converted;
  std::string error;

  Input(LLVMContext &context, MemoryBuffer &given) {
    unsigned producer = producerOf(given);
    // Asking settles the mode on 15, where typed input would otherwise choose it.
    bool typed = (guest() > 15 || producer > host) && hasTypedPointers(context);
    if (producer <= host)
      return;
    std::string result;
    if (translate(given.getBuffer(), typed, result)) {
      converted = MemoryBuffer::getMemBufferCopy(result, given.getBufferIdentifier());
      return;
    }
    raw_string_ostream(error) << given.getBufferIdentifier() << " is bitcode of LLVM " << producer
                              << ", but this program runs on LLVM " << host
                              << ". `llvm-compat convert FILE --to " << host
                              << "` rewrites such files, and failed here: "
                              << StringRef(result).trim();
  }

  LLVMMemoryBufferRef orElse(MemoryBuffer *given) {
    return wrap(converted ? converted.get() : given);
  }
};

// The functions whose names end in 2 have no `message`, and report to the context's handler.
enum class Reporting { ToMessage, ToHandler };
enum class Loading { Whole, Lazy };

LLVMBool readBitcode(Loading loading, Reporting reporting, LLVMContextRef context,
                     MemoryBuffer *given, LLVMModuleRef *module, char **message) {
  Input input(*unwrap(context), *given);
  if (!input.error.empty()) {
    *module = nullptr;
    if (reporting == Reporting::ToHandler)
      unwrap(context)->emitError(input.error);
    else if (message)
      *message = newMessage(input.error);
    return true;
  }
  LLVMMemoryBufferRef buffer = input.orElse(given);
  bool toHandler = reporting == Reporting::ToHandler;
  if (loading == Loading::Whole)
    return toHandler ? ORIGINAL(LLVMParseBitcodeInContext2)(context, buffer, module)
                     : ORIGINAL(LLVMParseBitcodeInContext)(context, buffer, module, message);
  bool failed = toHandler
                    ? ORIGINAL(LLVMGetBitcodeModuleInContext2)(context, buffer, module)
                    : ORIGINAL(LLVMGetBitcodeModuleInContext)(context, buffer, module, message);
  // A lazy module owns the buffer that it reads from, and the caller has given up its own.
  if (!failed && input.converted.release())
    delete given;
  return failed;
}

// The structs that text defines and the context lacks. A parser that fails leaves them there, where
// they would take the names from those of the next attempt.
std::vector<StringRef> newStructs(LLVMContext &context, StringRef text) {
  std::vector<StringRef> names;
  while (!text.empty()) {
    auto [line, rest] = text.split('\n');
    text = rest;
    if (!line.consume_front("%"))
      continue;
    StringRef name = line.split('=').first.trim().trim('"');
    if (!StructType::getTypeByName(context, name))
      names.push_back(name);
  }
  return names;
}

// Null if the translator refuses the text too.
LLVMModuleRef readTranslatedText(LLVMContext &context, MemoryBuffer &text, ArrayRef<StringRef> leftovers) {
  std::string bitcode;
  if (!translate(text.getBuffer(), hasTypedPointers(context), bitcode))
    return nullptr;
  for (StringRef name : leftovers)
    if (StructType *type = StructType::getTypeByName(context, name))
      type->setName("");
  auto module = parseBitcodeFile(MemoryBufferRef(bitcode, text.getBufferIdentifier()), context);
  return errorToBool(module.takeError()) ? nullptr : wrap(module->release());
}

LLVMBool readModule(LLVMContextRef context, MemoryBuffer &given, LLVMModuleRef *module,
                    char **message) {
  Input input(*unwrap(context), given);
  if (!input.error.empty()) {
    *module = nullptr;
    if (message)
      *message = newMessage(input.error);
    return true;
  }
  // The host frees the buffer that it is given.
  StringRef bytes = given.getBuffer();
  bool isText = !isBitcode(bytes.bytes_begin(), bytes.bytes_end()), isLaterText = isText && guest() > host;
  bool mayTranslate = isLaterText || (isText && linkedTranslator);
  auto leftovers = newStructs(*unwrap(context), mayTranslate ? bytes : "");
  if (isLaterText)
    input.converted = MemoryBuffer::getMemBufferCopy(hostText(bytes), given.getBufferIdentifier());
  else if (!input.converted)
    input.converted = MemoryBuffer::getMemBuffer(given.getMemBufferRef(), false);
  bool failed =
      ORIGINAL(LLVMParseIRInContext)(context, wrap(input.converted.release()), module, message);
  if (failed && mayTranslate && (*module = readTranslatedText(*unwrap(context), given, leftovers))) {
    if (message)
      LLVMDisposeMessage(std::exchange(*message, nullptr));
    return false;
  }
  if (isLaterText && !failed) {
    lowerFacades(*unwrap(*module));
  } else if (isLaterText && message) {
    char *cause = *message;
    *message = newMessage(cause + ("This program runs on LLVM " + Twine(host)) +
                          ". The translator refused the text too; `llvm-compat convert FILE --to " +
                          Twine(host) + "` says why.\n");
    LLVMDisposeMessage(cause);
  }
  return failed;
}

} // namespace

EXPORT LLVMBool SHIM(LLVMParseBitcodeInContext)(LLVMContextRef context, MemoryBuffer *input,
                                                LLVMModuleRef *module, char **message) {
  return readBitcode(Loading::Whole, Reporting::ToMessage, context, input, module, message);
}

EXPORT LLVMBool SHIM(LLVMParseBitcodeInContext2)(LLVMContextRef context, MemoryBuffer *input,
                                                 LLVMModuleRef *module) {
  return readBitcode(Loading::Whole, Reporting::ToHandler, context, input, module, nullptr);
}

EXPORT LLVMBool SHIM(LLVMGetBitcodeModuleInContext)(LLVMContextRef context, MemoryBuffer *input,
                                                    LLVMModuleRef *module, char **message) {
  return readBitcode(Loading::Lazy, Reporting::ToMessage, context, input, module, message);
}

EXPORT LLVMBool SHIM(LLVMGetBitcodeModuleInContext2)(LLVMContextRef context, MemoryBuffer *input,
                                                     LLVMModuleRef *module) {
  return readBitcode(Loading::Lazy, Reporting::ToHandler, context, input, module, nullptr);
}

EXPORT LLVMBool SHIM(LLVMParseBitcode)(MemoryBuffer *input, LLVMModuleRef *module, char **message) {
  return lc_shim_LLVMParseBitcodeInContext(LLVMGetGlobalContext(), input, module, message);
}

EXPORT LLVMBool SHIM(LLVMParseBitcode2)(MemoryBuffer *input, LLVMModuleRef *module) {
  return lc_shim_LLVMParseBitcodeInContext2(LLVMGetGlobalContext(), input, module);
}

EXPORT LLVMBool SHIM(LLVMGetBitcodeModule)(MemoryBuffer *input, LLVMModuleRef *module,
                                           char **message) {
  return lc_shim_LLVMGetBitcodeModuleInContext(LLVMGetGlobalContext(), input, module, message);
}

EXPORT LLVMBool SHIM(LLVMGetBitcodeModule2)(MemoryBuffer *input, LLVMModuleRef *module) {
  return lc_shim_LLVMGetBitcodeModuleInContext2(LLVMGetGlobalContext(), input, module);
}

EXPORT LLVMBool SHIM(LLVMParseIRInContext)(LLVMContextRef context, MemoryBuffer *input,
                                           LLVMModuleRef *module, char **message) {
  return readModule(context, *std::unique_ptr<MemoryBuffer>(input), module, message);
}

EXPORT LLVMBool SHIM(LLVMParseIRInContext2)(LLVMContextRef context, MemoryBuffer *input,
                                            LLVMModuleRef *module, char **message) {
  return readModule(context, *input, module, message);
}
