// The types that all parts of the interface share.

#ifndef LLVM_COMPAT_INTERFACE_BASE_H
#define LLVM_COMPAT_INTERFACE_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define LC_BEGIN_C extern "C" {
#define LC_END_C }
#else
#define LC_BEGIN_C
#define LC_END_C
#endif

LC_BEGIN_C

typedef struct LLVMOpaqueContext *LLVMContextRef;
typedef struct LLVMOpaqueModule *LLVMModuleRef;
typedef struct LLVMOpaqueType *LLVMTypeRef;
typedef struct LLVMOpaqueValue *LLVMValueRef;
typedef struct LLVMOpaqueUse *LLVMUseRef;
typedef struct LLVMOpaqueBasicBlock *LLVMBasicBlockRef;
typedef struct LLVMOpaqueMetadata *LLVMMetadataRef;
typedef struct LLVMOpaqueTargetMachine *LLVMTargetMachineRef;

// Borrowed bytes, with no terminator.
typedef struct LcStr {
  const char *data;
  size_t len;
} LcStr;

// A buffer on the Rust side.
typedef struct LcSink {
  void *state;
  void (*append)(void *state, LcStr bytes);
} LcSink;

// Laid out as the Rust `Value`, so that a slice of those crosses without a copy.
typedef struct LcOperand {
  LLVMValueRef value;
  const void *declared_type;
} LcOperand;

typedef struct LcOperands {
  const LcOperand *data;
  size_t len;
} LcOperands;

LC_END_C

#endif
