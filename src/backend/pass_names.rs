//! The passes that a pipeline may name. Not every host has each.

pub const PASSES: &str = "\
    adce add-discriminators aggressive-instcombine alignment-from-assumptions always-inline \
    annotation2metadata argpromotion asan assume-builder assume-simplify attributor \
    attributor-cgscc attributor-light attributor-light-cgscc bdce bounds-checking \
    break-crit-edges called-value-propagation callsite-splitting canon-freeze \
    canonicalize-aliases cg-profile consthoist constmerge constraint-elimination \
    coro-annotation-elide coro-cleanup coro-early coro-elide coro-split correlated-propagation \
    dce deadargelim dfa-jump-threading div-rem-pairs drop-type-tests drop-unnecessary-assumes dse \
    early-cse ee-instrument elim-avail-extern fix-irreducible flatten-cfg float2int forceattrs \
    function-attrs function-simplification globaldce globalopt globalsplit guard-widening gvn \
    gvn-hoist gvn-sink hotcoldsplit indvars infer-address-spaces infer-alignment inferattrs \
    inject-tli-mappings inline inliner-wrapper instcombine instnamer instrprof instsimplify \
    internalize invalidate ipsccp irce jump-table-to-switch jump-threading lcssa \
    libcalls-shrinkwrap licm lnicm load-store-vectorizer loop-bound-split loop-data-prefetch \
    loop-deletion loop-distribute loop-flatten loop-fusion loop-idiom loop-instsimplify \
    loop-interchange loop-load-elim loop-predication loop-reduce loop-rotate loop-simplify \
    loop-simplifycfg loop-sink loop-unroll loop-unroll-and-jam loop-unroll-full loop-vectorize \
    loop-versioning loop-versioning-licm lower-atomic lower-constant-intrinsics lower-expect \
    lower-guard-intrinsic lower-invoke lower-matrix-intrinsics lower-switch \
    lower-widenable-condition mem2reg memcpyopt mergefunc mergeicmps mergereturn mldst-motion \
    module-inline move-auto-init msan msan-module name-anon-globals nary-reassociate newgvn \
    no-op-cgscc no-op-function no-op-loop no-op-module nvvm-intr-range nvvm-reflect openmp-opt \
    openmp-opt-cgscc partial-inliner partially-inline-libcalls pgo-instr-gen reassociate \
    recompute-globalsaa redundant-dbg-inst-elim reg2mem rel-lookup-table-converter require \
    rewrite-statepoints-for-gc rpo-function-attrs sancov-module scalarize-masked-mem-intrin \
    scalarizer sccp separate-const-offset-from-gep simple-loop-unswitch simplifycfg sink \
    slp-vectorizer slsr speculative-execution sroa strip strip-convergence-intrinsics \
    strip-dead-debug-info strip-dead-prototypes strip-gc-relocates strip-nondebug \
    strip-nonlinetable-debuginfo tailcallelim tsan tsan-module unify-loop-exits vector-combine \
    verify";

/// What `require<…>` may name. The code generator's analyses crash without its passes.
pub const ANALYSES: &str = "\
    aa access-info asan-globals-md assumptions basic-aa block-freq branch-prob callgraph \
    cfl-anders-aa cfl-steens-aa cycles da ddg demanded-bits divergence domfrontier domtree \
    ephemerals fam-proxy func-properties globals-aa inline-advisor inliner-size-estimator \
    ir-similarity iv-users last-run-tracking lazy-value-info lcg loops memdep memoryssa \
    module-summary no-op-cgscc no-op-function no-op-loop no-op-module objc-arc-aa opt-remark-emit \
    pass-instrumentation phi-values postdomtree profile-summary regions scalar-evolution scev-aa \
    scoped-noalias-aa should-not-run-function-passes should-run-extra-simple-loop-unswitch \
    should-run-extra-vector-passes stack-safety stack-safety-local target-ir target-lib-info \
    targetir targetlibinfo tbaa uniformity verify";
