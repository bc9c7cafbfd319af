// What LLVM 17 took away: the passes of the legacy manager, and typed pointers.

#include "../shim.h"

#include "llvm-c/LLJIT.h"
#include "llvm-c/OrcEE.h"
#include "llvm/Analysis/BasicAliasAnalysis.h"
#include "llvm/Analysis/ScopedNoAliasAA.h"
#include "llvm/Analysis/TypeBasedAliasAnalysis.h"
#include "llvm/ExecutionEngine/Orc/LLJIT.h"
#include "llvm/IR/ConstantFold.h"
#include "llvm/IR/Verifier.h"
#include "llvm/PassRegistry.h"
#include "llvm/Transforms/IPO/Internalize.h"

namespace {

bool hasTypedPointers(LLVMContext &) { return false; }

Type *pointeeOf(const char *function, Value *) {
  lc_stop(function, "the host has no typed pointers");
}

} // namespace

EXPORT void SHIM(LLVMContextSetOpaquePointers)(LLVMContext *, LLVMBool opaque) {
  if (!opaque)
    lc_stop(THIS_FUNCTION, "the host has no typed pointers; use LLVM 15 or 16 as the host, or move "
                           "the crate to opaque pointers");
}

EXPORT LLVMTypeRef SHIM(LLVMGetElementType)(Type *type) {
  if (type->isPointerTy())
    lc_stop(THIS_FUNCTION, "the host has no typed pointers");
  return ORIGINAL(LLVMGetElementType)(wrap(type));
}

// The guest's JIT links with RuntimeDyld. Code may cast the layer to that, or need its reach.
EXPORT LLVMErrorRef SHIM(LLVMOrcCreateLLJIT)(LLVMOrcLLJITRef *out, LLVMOrcLLJITBuilderRef builder) {
  builder = builder ? builder : LLVMOrcCreateLLJITBuilder();
  auto create = [](void *, LLVMOrcExecutionSessionRef session, const char *) {
    return LLVMOrcCreateRTDyldObjectLinkingLayerWithSectionMemoryManager(session);
  };
  if (Triple(sys::getProcessTriple()).isX86() &&
      !reinterpret_cast<orc::LLJITBuilder *>(builder)->CreateObjectLinkingLayer)
    LLVMOrcLLJITBuilderSetObjectLinkingLayerCreator(builder, create, nullptr);
  return ORIGINAL(LLVMOrcCreateLLJIT)(out, builder);
}

EXPORT Constant *SHIM(LLVMConstSelect)(Constant *condition, Constant *chosen, Constant *other) {
  return required(THIS_FUNCTION, ConstantFoldSelectInstruction(condition, chosen, other));
}

EXPORT PassRegistry *SHIM(LLVMGetGlobalPassRegistry)() { return PassRegistry::getPassRegistry(); }

PASS_GROUP(SHIM(LLVMInitializeAnalysis), Analysis)
PASS_GROUP(SHIM(LLVMInitializeCodeGen), CodeGen)
PASS_GROUP(SHIM(LLVMInitializeCore), Core)
PASS_GROUP(SHIM(LLVMInitializeIPA), Analysis)
PASS_GROUP(SHIM(LLVMInitializeIPO), IPO)
PASS_GROUP(SHIM(LLVMInitializeInstCombine), InstCombine)
PASS_GROUP(SHIM(LLVMInitializeScalarOpts), ScalarOpts)
PASS_GROUP(SHIM(LLVMInitializeTarget), Target)
PASS_GROUP(SHIM(LLVMInitializeTransformUtils), TransformUtils)
PASS_GROUP(SHIM(LLVMInitializeVectorization), Vectorization)

FUNCTION_PASS(SHIM(LLVMAddAddDiscriminatorsPass), "add-discriminators")
FUNCTION_PASS(SHIM(LLVMAddAggressiveDCEPass), "adce")
FUNCTION_PASS(SHIM(LLVMAddAlignmentFromAssumptionsPass), "alignment-from-assumptions")
FUNCTION_PASS(SHIM(LLVMAddBitTrackingDCEPass), "bdce")
FUNCTION_PASS(SHIM(LLVMAddCFGSimplificationPass), "simplifycfg")
FUNCTION_PASS(SHIM(LLVMAddCorrelatedValuePropagationPass), "correlated-propagation")
FUNCTION_PASS(SHIM(LLVMAddDCEPass), "dce")
FUNCTION_PASS(SHIM(LLVMAddDeadStoreEliminationPass), "dse")
FUNCTION_PASS(SHIM(LLVMAddDemoteMemoryToRegisterPass), "reg2mem")
FUNCTION_PASS(SHIM(LLVMAddEarlyCSEMemSSAPass), "early-cse<memssa>")
FUNCTION_PASS(SHIM(LLVMAddEarlyCSEPass), "early-cse")
FUNCTION_PASS(SHIM(LLVMAddGVNPass), "gvn")
FUNCTION_PASS(SHIM(LLVMAddIndVarSimplifyPass), "loop(indvars)")
FUNCTION_PASS(SHIM(LLVMAddInstructionCombiningPass), "instcombine")
FUNCTION_PASS(SHIM(LLVMAddInstructionSimplifyPass), "instsimplify")
FUNCTION_PASS(SHIM(LLVMAddJumpThreadingPass), "jump-threading")
FUNCTION_PASS(SHIM(LLVMAddLICMPass), "loop-mssa(licm)")
FUNCTION_PASS(SHIM(LLVMAddLoopDeletionPass), "loop(loop-deletion)")
FUNCTION_PASS(SHIM(LLVMAddLoopIdiomPass), "loop(loop-idiom)")
FUNCTION_PASS(SHIM(LLVMAddLoopRerollPass), "loop(loop-reroll)")
FUNCTION_PASS(SHIM(LLVMAddLoopRotatePass), "loop(loop-rotate)")
FUNCTION_PASS(SHIM(LLVMAddLoopUnrollAndJamPass), "loop(loop-unroll-and-jam)")
FUNCTION_PASS(SHIM(LLVMAddLoopUnrollPass), "loop-unroll")
FUNCTION_PASS(SHIM(LLVMAddLoopVectorizePass), "loop-vectorize")
FUNCTION_PASS(SHIM(LLVMAddLowerAtomicPass), "loweratomic")
FUNCTION_PASS(SHIM(LLVMAddLowerConstantIntrinsicsPass), "lower-constant-intrinsics")
FUNCTION_PASS(SHIM(LLVMAddLowerExpectIntrinsicPass), "lower-expect")
FUNCTION_PASS(SHIM(LLVMAddLowerSwitchPass), "lowerswitch")
FUNCTION_PASS(SHIM(LLVMAddMemCpyOptPass), "memcpyopt")
FUNCTION_PASS(SHIM(LLVMAddMergedLoadStoreMotionPass), "mldst-motion")
FUNCTION_PASS(SHIM(LLVMAddNewGVNPass), "newgvn")
FUNCTION_PASS(SHIM(LLVMAddPartiallyInlineLibCallsPass), "partially-inline-libcalls")
FUNCTION_PASS(SHIM(LLVMAddPromoteMemoryToRegisterPass), "mem2reg")
FUNCTION_PASS(SHIM(LLVMAddReassociatePass), "reassociate")
FUNCTION_PASS(SHIM(LLVMAddSCCPPass), "sccp")
FUNCTION_PASS(SHIM(LLVMAddSLPVectorizePass), "slp-vectorizer")
FUNCTION_PASS(SHIM(LLVMAddScalarReplAggregatesPass), "sroa")
FUNCTION_PASS(SHIM(LLVMAddScalarizerPass), "scalarizer")
FUNCTION_PASS(SHIM(LLVMAddTailCallEliminationPass), "tailcallelim")
FUNCTION_PASS(SHIM(LLVMAddUnifyFunctionExitNodesPass), "mergereturn")
FUNCTION_PASS(SHIM(LLVMAddScalarReplAggregatesPassSSA), "sroa")
// No guest heeds the threshold, and none has a pass for the last name.
FUNCTION_PASS(SHIM(LLVMAddScalarReplAggregatesPassWithThreshold), "sroa")
FUNCTION_PASS(SHIM(LLVMAddSimplifyLibCallsPass), "no-op-function")

MODULE_PASS(SHIM(LLVMAddAlwaysInlinerPass), "always-inline")
MODULE_PASS(SHIM(LLVMAddCalledValuePropagationPass), "called-value-propagation")
MODULE_PASS(SHIM(LLVMAddConstantMergePass), "constmerge")
MODULE_PASS(SHIM(LLVMAddDeadArgEliminationPass), "deadargelim")
MODULE_PASS(SHIM(LLVMAddFunctionAttrsPass), "cgscc(function-attrs)")
MODULE_PASS(SHIM(LLVMAddFunctionInliningPass), "cgscc(inline)")
MODULE_PASS(SHIM(LLVMAddGlobalDCEPass), "globaldce")
MODULE_PASS(SHIM(LLVMAddGlobalOptimizerPass), "globalopt")
MODULE_PASS(SHIM(LLVMAddIPSCCPPass), "ipsccp")
MODULE_PASS(SHIM(LLVMAddMergeFunctionsPass), "mergefunc")
MODULE_PASS(SHIM(LLVMAddStripDeadPrototypesPass), "strip-dead-prototypes")
MODULE_PASS(SHIM(LLVMAddStripSymbolsPass), "strip")

#define KEPT_PASS(function, create)                                                                \
  EXPORT void function(legacy::PassManagerBase *manager) { addHostPass(*manager, create()); }

KEPT_PASS(SHIM(LLVMAddBasicAliasAnalysisPass), createBasicAAWrapperPass)
KEPT_PASS(SHIM(LLVMAddScopedNoAliasAAPass), createScopedNoAliasAAWrapperPass)
KEPT_PASS(SHIM(LLVMAddTypeBasedAliasAnalysisPass), createTypeBasedAAWrapperPass)
KEPT_PASS(SHIM(LLVMAddVerifierPass), createVerifierPass)

EXPORT void SHIM(LLVMAddInternalizePass)(legacy::PassManagerBase *manager, unsigned keepsMain) {
  auto keeps = [=](const GlobalValue &global) { return keepsMain && global.getName() == "main"; };
  addModuleChange(*manager, [=](Module &module) { return internalizeModule(module, keeps); });
}

EXPORT void
SHIM(LLVMAddInternalizePassWithMustPreservePredicate)(legacy::PassManagerBase *manager, void *state,
                                                      LLVMBool (*ask)(const Value *, void *)) {
  auto keeps = [=](const GlobalValue &global) { return ask(&global, state) != 0; };
  addModuleChange(*manager, [=](Module &module) { return internalizeModule(module, keeps); });
}
