#include "driver.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Object.h>

static LLVMMemoryBufferRef bufferOf(const string &bytes) {
  return LLVMCreateMemoryBufferWithMemoryRangeCopy(bytes.data(), bytes.size(), "buffer");
}

CASE(readingModules) {
  parse("define i64 @main(i64 %x) { ret i64 %x }");
  LLVMMemoryBufferRef written = LLVMWriteBitcodeToMemoryBuffer(module);
  string good(LLVMGetBufferStart(written), LLVMGetBufferSize(written));
  auto count = [](LLVMDiagnosticInfoRef, void *) { show("handler", "called"); };
  LLVMContextSetDiagnosticHandler(context, count, nullptr);
  LLVMContextSetDiagnosticHandler(LLVMGetGlobalContext(), count, nullptr);
  for (const string &bytes : {good, string("neither bitcode nor text")}) {
    LLVMModuleRef read;
    char *error;
#define READ(call) SHOW(call), SHOW(read ? LLVMGetFirstFunction(read) : nullptr)
    READ(LLVMParseBitcode(bufferOf(bytes), &read, &error));
    READ(LLVMParseBitcode2(bufferOf(bytes), &read));
    READ(LLVMParseBitcodeInContext(context, bufferOf(bytes), &read, &error));
    READ(LLVMParseBitcodeInContext2(context, bufferOf(bytes), &read));
    READ(LLVMGetBitcodeModule(bufferOf(bytes), &read, &error));
    READ(LLVMGetBitcodeModule2(bufferOf(bytes), &read));
    READ(LLVMGetBitcodeModuleInContext(context, bufferOf(bytes), &read, &error));
    READ(LLVMGetBitcodeModuleInContext2(context, bufferOf(bytes), &read));
    READ(LLVMParseIRInContext(context, bufferOf(bytes), &read, &error));
#if GUEST >= 22
    LLVMMemoryBufferRef kept = bufferOf(bytes);
    READ(LLVMParseIRInContext2(context, kept, &read, &error));
    LLVMDisposeMemoryBuffer(kept);
#endif
  }
}

CASE(writingObjects) {
  parse("define i64 @main(i64 %x) { ret i64 %x }");
  char *error, path[] = "written.o";
  SHOW(LLVMTargetMachineEmitToFile(machineFor("aarch64-unknown-linux-gnu"), module, path,
                                   LLVMObjectFile, &error));
  LLVMMemoryBufferRef object;
  SHOW(LLVMCreateMemoryBufferWithContentsOfFile(path, &object, &error));
  SHOW(LLVMBinaryGetType(LLVMCreateBinary(object, context, &error)));
  SHOW(LLVMCreateBinary(bufferOf("no object"), context, &error) == nullptr);
}

// From 18 x86 aligns `i128` to 16 bytes.
CASE(statedLayoutIsKept) {
  LLVMTargetMachineRef machine = machineFor("x86_64-unknown-linux-gnu");
  LLVMSetDataLayout(module, GUEST < 18 ? "e-m:e-i64:64-f80:128-n8:16:32:64-S128"
                                       : "e-m:e-i64:64-i128:128-f80:128-n8:16:32:64-S128");
  Type fields[] = {i8, LLVMInt128TypeInContext(context)};
  define("f", i64);
  LLVMBuildRet(builder, LLVMSizeOf(LLVMStructTypeInContext(context, fields, 2, false)));
  SHOW(contains(assembly(machine), "$24")), SHOW(contains(assembly(machine), "$32"));
}
