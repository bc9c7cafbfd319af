// Reads the module in one file, and writes its object to another.

#include <llvm-c/Analysis.h>
#include <llvm-c/Core.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/TargetMachine.h>
#include <stdio.h>

int main(int count, char **paths) {
  LLVMMemoryBufferRef input;
  LLVMModuleRef module;
  LLVMTargetRef target;
  char *error;
  LLVMInitializeNativeTarget(), LLVMInitializeNativeAsmPrinter(), LLVMInitializeNativeAsmParser();
  if (LLVMCreateMemoryBufferWithContentsOfFile(paths[1], &input, &error) ||
      LLVMParseIRInContext(LLVMContextCreate(), input, &module, &error) ||
      LLVMVerifyModule(module, LLVMReturnStatusAction, &error) ||
      LLVMGetTargetFromTriple(LLVMGetTarget(module), &target, &error) ||
      LLVMTargetMachineEmitToFile(
          LLVMCreateTargetMachine(target, LLVMGetTarget(module), "", "", LLVMCodeGenLevelLess,
                                  LLVMRelocPIC, LLVMCodeModelDefault),
          module, paths[2], LLVMObjectFile, &error))
    return fputs(error, stderr), 1;
}
