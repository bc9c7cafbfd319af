//! The passes that a pipeline may name. Not every host has each.

/// Passes that work on every module, in either pointer mode.
pub const PORTABLE: &str = "adce aggressive-instcombine alignment-from-assumptions always-inline bdce \
    break-crit-edges called-value-propagation callsite-splitting canonicalize-aliases constmerge \
    coro-cleanup coro-early coro-elide coro-split correlated-propagation dce deadargelim \
    div-rem-pairs dse early-cse elim-avail-extern fix-irreducible flatten-cfg float2int forceattrs \
    function-attrs globaldce globalopt gvn indvars inferattrs inline instcombine instnamer \
    instsimplify internalize invalidate ipsccp jump-threading lcssa libcalls-shrinkwrap licm \
    loop-deletion loop-idiom loop-instsimplify loop-rotate loop-simplify loop-simplifycfg loop-sink \
    loop-unroll loop-unroll-full lower-atomic lower-constant-intrinsics lower-expect lower-invoke \
    lower-switch mem2reg memcpyopt mergereturn mldst-motion name-anon-globals no-op-cgscc \
    no-op-function no-op-loop no-op-module nvvm-reflect reassociate redundant-dbg-inst-elim reg2mem \
    require rpo-function-attrs sccp simple-loop-unswitch simplifycfg sink slp-vectorizer \
    speculative-execution sroa strip strip-dead-debug-info strip-dead-prototypes strip-nondebug \
    strip-nonlinetable-debuginfo tailcallelim unify-loop-exits vector-combine verify";

/// Passes that crash on LLVM 14's opaque pointers, or are not known not to.
pub const OTHERS: &str = "add-discriminators annotation2metadata argpromotion asan \
    assume-builder assume-simplify attributor attributor-cgscc attributor-light \
    attributor-light-cgscc bounds-checking canon-freeze cg-profile consthoist \
    constraint-elimination coro-annotation-elide dfa-jump-threading drop-unnecessary-assumes \
    ee-instrument function-simplification globalsplit guard-widening gvn-hoist gvn-sink \
    hotcoldsplit infer-address-spaces infer-alignment inject-tli-mappings inliner-wrapper instrprof \
    irce jump-table-to-switch lnicm load-store-vectorizer loop-bound-split loop-data-prefetch \
    loop-distribute loop-flatten loop-fusion loop-interchange loop-load-elim loop-predication \
    loop-reduce loop-unroll-and-jam loop-vectorize loop-versioning loop-versioning-licm \
    lower-guard-intrinsic lower-matrix-intrinsics lower-widenable-condition mergefunc mergeicmps \
    module-inline move-auto-init msan msan-module nary-reassociate newgvn nvvm-intr-range \
    openmp-opt openmp-opt-cgscc partial-inliner partially-inline-libcalls pgo-instr-gen \
    recompute-globalsaa rel-lookup-table-converter rewrite-statepoints-for-gc sancov-module \
    scalarize-masked-mem-intrin scalarizer separate-const-offset-from-gep slsr strip-gc-relocates \
    structurizecfg tsan tsan-module";
