// Reads the module in one file, and writes it to another as bitcode.

#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <stdio.h>

int main(int count, char **paths) {
  LLVMMemoryBufferRef input;
  LLVMModuleRef module;
  char *error;
  if (LLVMCreateMemoryBufferWithContentsOfFile(paths[1], &input, &error) ||
      LLVMParseIRInContext(LLVMContextCreate(), input, &module, &error))
    return fputs(error, stderr), 1;
  return LLVMWriteBitcodeToFile(module, paths[2]);
}
