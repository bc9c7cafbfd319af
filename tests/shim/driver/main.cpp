// With no argument it lists the cases, each with its first and last host. With one it runs that.

#include "driver.h"

#include <llvm-c/ExecutionEngine.h>
#include <llvm-c/IRReader.h>

#include <cstdio>
#include <cstdlib>
#include <map>

LLVMContextRef context;
LLVMModuleRef module;
LLVMBuilderRef builder;
Type none, i1, i8, i16, i32, i64, f32, f64, ptr;

struct Entry {
  void (*run)();
  unsigned first, last;
};

static std::map<string, Entry> &cases() {
  static std::map<string, Entry> all;
  return all;
}

Case::Case(const char *name, void (*run)(), unsigned first, unsigned last) {
  cases()[name] = {run, first, last};
}

[[noreturn]] static void fail(const char *cause) {
  fprintf(stderr, "%s\n", cause);
  exit(1);
}

static string owned(char *message) {
  string text = message ? message : "";
  LLVMDisposeMessage(message);
  return text;
}

string describe(const string &text) { return text; }
string describe(const char *text) { return text ? text : "null"; }
string describe(Node node) { return node ? "node " + describe(LLVMGetMetadataKind(node)) : "null"; }

string describe(double number) {
  char text[40];
  snprintf(text, sizeof text, "%.12g", number);
  return text;
}

string describe(Type type) {
  return type ? describe(LLVMGetTypeKind(type)) + ":" + owned(LLVMPrintTypeToString(type)) : "null";
}

string describe(Value value) {
  if (!value)
    return "null";
  string text = "kind " + describe(LLVMGetValueKind(value)) + " of " + describe(LLVMTypeOf(value));
  LLVMBool isInexact;
  if (LLVMIsAConstantInt(value))
    return text + " " + describe(LLVMConstIntGetZExtValue(value));
  if (LLVMIsAConstantFP(value))
    return text + " " + describe(LLVMConstRealGetDouble(value, &isInexact));
  if (LLVMIsAInstruction(value))
    text += " opcode " + describe(LLVMGetInstructionOpcode(value));
  size_t length;
  const char *name = LLVMGetValueName2(value, &length);
  return text + " '" + string(name, length) + "'";
}

string describe(LLVMAttributeRef attribute) {
  if (!attribute)
    return "null";
  unsigned length;
  if (LLVMIsStringAttribute(attribute))
    return string("string ") + LLVMGetStringAttributeKind(attribute, &length);
  string kind = "kind " + describe(LLVMGetEnumAttributeKind(attribute));
  if (LLVMIsEnumAttribute(attribute))
    return kind + " = " + describe(LLVMGetEnumAttributeValue(attribute));
  return LLVMIsTypeAttribute(attribute)
             ? kind + " " + describe(LLVMGetTypeAttributeValue(attribute))
             : kind;
}

string describe(LLVMErrorRef error) {
  if (!error)
    return "success";
  char *message = LLVMGetErrorMessage(error);
  fprintf(stderr, "%s\n", message);
  LLVMDisposeErrorMessage(message);
  return "error";
}

void show(const string &label, const string &text) {
  printf("%s: %s\n", label.c_str(), text.c_str());
  fflush(stdout);
}

Value integer(Type type, long long number) { return LLVMConstInt(type, number, number < 0); }
Value real(Type type, double number) { return LLVMConstReal(type, number); }
Value vectorOf(Values lanes) { return LLVMConstVector(lanes.data(), lanes.size()); }

Type functionType(Type result, Types parameters, bool isVariadic) {
  return LLVMFunctionType(result, parameters.data(), parameters.size(), isVariadic);
}

LLVMBasicBlockRef addBlock(Value function) {
  return LLVMAppendBasicBlockInContext(context, function, "");
}

Value define(const char *name, Type result, Types parameters, bool isVariadic) {
  Value function = LLVMAddFunction(module, name, functionType(result, parameters, isVariadic));
  LLVMPositionBuilderAtEnd(builder, addBlock(function));
  return function;
}

Value call(Value function, Values arguments) {
  return LLVMBuildCall2(builder, LLVMGlobalGetValueType(function), function, arguments.data(),
                        arguments.size(), "");
}

unsigned attributeKind(const string &name) {
  return LLVMGetEnumAttributeKindForName(name.data(), name.size());
}

void parse(string text) {
  for (auto [word, typed] : {std::pair{"PTR", "i32*"}, std::pair{"BYTES", "i8*"}})
    for (size_t at; (at = text.find(word)) != string::npos;)
      text.replace(at, strlen(word), GUEST < 15 ? typed : "ptr");
  char *error;
  if (LLVMParseIRInContext(
          context, LLVMCreateMemoryBufferWithMemoryRangeCopy(text.data(), text.size(), "text"),
          &module, &error))
    fail(error);
}

Value instructionAt(const char *function, unsigned index) {
  Value parent = LLVMGetNamedFunction(module, function);
  for (auto block = LLVMGetFirstBasicBlock(parent); block; block = LLVMGetNextBasicBlock(block))
    for (Value at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at))
      if (index-- == 0)
        return at;
  return nullptr;
}

bool contains(const string &text, const string &part) { return text.find(part) != string::npos; }
string printed() { return owned(LLVMPrintModuleToString(module)); }
bool isValid() { return !LLVMVerifyModule(module, LLVMPrintMessageAction, nullptr); }

LLVMTargetMachineRef machineFor(const char *triple, const char *processor) {
  LLVMTargetRef target;
  char *error;
  if (LLVMGetTargetFromTriple(triple, &target, &error))
    fail(error);
  return LLVMCreateTargetMachine(target, triple, processor, "", LLVMCodeGenLevelDefault,
                                 LLVMRelocDefault, LLVMCodeModelDefault);
}

string assembly(LLVMTargetMachineRef machine) {
  LLVMModuleRef copy = LLVMCloneModule(module);
  LLVMSetTarget(copy, owned(LLVMGetTargetMachineTriple(machine)).c_str());
  LLVMMemoryBufferRef out;
  char *error;
  if (LLVMTargetMachineEmitToMemoryBuffer(machine, copy, LLVMAssemblyFile, &error, &out))
    fail(error);
  return {LLVMGetBufferStart(out), LLVMGetBufferSize(out)};
}

long long run(long long argument) {
  if (!isValid())
    fail(printed().c_str());
  LLVMExecutionEngineRef engine;
  char *error;
  if (LLVMCreateMCJITCompilerForModule(&engine, LLVMCloneModule(module), nullptr, 0, &error))
    fail(error);
  return reinterpret_cast<long long (*)(long long)>(LLVMGetFunctionAddress(engine, "main"))(
      argument);
}

int main(int count, char **arguments) {
  if (count < 2) {
    for (auto [name, entry] : cases())
      printf("%s %u %u\n", name.c_str(), entry.first, entry.last);
    return 0;
  }
#define START(name)                                                                                \
  LLVMInitialize##name##TargetInfo(), LLVMInitialize##name##Target(),                              \
      LLVMInitialize##name##TargetMC(), LLVMInitialize##name##AsmPrinter()
  START(X86), START(AArch64), START(NVPTX), START(RISCV);
  LLVMInitializeNativeAsmParser();
  LLVMLinkInMCJIT();
  context = LLVMContextCreate();
  module = LLVMModuleCreateWithNameInContext("case", context);
  builder = LLVMCreateBuilderInContext(context);
  none = LLVMVoidTypeInContext(context);
  i1 = LLVMInt1TypeInContext(context), i8 = LLVMInt8TypeInContext(context);
  i16 = LLVMInt16TypeInContext(context), i32 = LLVMInt32TypeInContext(context);
  i64 = LLVMInt64TypeInContext(context), ptr = LLVMPointerType(i8, 0);
  f32 = LLVMFloatTypeInContext(context), f64 = LLVMDoubleTypeInContext(context);
  cases().at(arguments[1]).run();
  // Nothing was freed, so no destructor should run.
  _Exit(0);
}
