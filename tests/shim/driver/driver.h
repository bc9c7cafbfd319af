// A program that is pinned to one LLVM. Each case calls C functions and prints what they gave.
// It is compiled against a guest's own headers, and must print the same on every host.
//
// The cases do not print IR, since its text is the host's.

#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/Error.h>
#include <llvm-c/TargetMachine.h>
#include <llvm/Config/llvm-config.h>

#include <cstring>
#include <string>
#include <vector>

#define GUEST LLVM_VERSION_MAJOR

using Value = LLVMValueRef;
using Type = LLVMTypeRef;
using Node = LLVMMetadataRef;
using Values = std::vector<Value>;
using Types = std::vector<Type>;
using std::string;

// On a host outside `first` to `last`, the case must stop with the name of a function.
struct Case {
  Case(const char *name, void (*run)(), unsigned first = 14, unsigned last = 99);
};
#define CASE(name, ...)                                                                            \
  static void name();                                                                              \
  static Case name##Case(#name, name, ##__VA_ARGS__);                                              \
  static void name()

extern LLVMContextRef context;
extern LLVMModuleRef module;
extern LLVMBuilderRef builder;
extern Type none, i1, i8, i16, i32, i64, f32, f64, ptr;

string describe(const string &text);
string describe(const char *text);
string describe(Value value);
string describe(Type type);
string describe(Node node);
string describe(LLVMAttributeRef attribute);
string describe(LLVMErrorRef error);
string describe(double number);
template <typename Number> auto describe(Number number) -> decltype(std::to_string(number + 0ll)) {
  return std::to_string(number + 0ll);
}
void show(const string &label, const string &text);
#define SHOW(...) show(#__VA_ARGS__, describe(__VA_ARGS__))
#define TEXT(literal) literal, sizeof literal - 1

Value integer(Type type, long long number);
Value real(Type type, double number);
Value vectorOf(Values lanes);
Type functionType(Type result, Types parameters, bool isVariadic = false);
// Adds a function, and puts the builder in its first block.
Value define(const char *name, Type result, Types parameters = {}, bool isVariadic = false);
LLVMBasicBlockRef addBlock(Value function);
Value call(Value function, Values arguments);
unsigned attributeKind(const string &name);
// Makes the text the module. `PTR` is a pointer to `i32`, and `BYTES` one to `i8`.
void parse(string text);
Value instructionAt(const char *function, unsigned index);
bool contains(const string &text, const string &part);
string printed();
bool isValid();
LLVMTargetMachineRef machineFor(const char *triple, const char *processor = "");
string assembly(LLVMTargetMachineRef machine);
// Compiles a copy of the module, and calls its `i64 main(i64)`.
long long run(long long argument = 0);
