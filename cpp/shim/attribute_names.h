// The attributes that have a number in some release.

namespace {

struct AttributeName {
  const char *name;
  unsigned first = 14;
  unsigned last = anyRelease;
};

// A release numbers those that it has from 1, in this order.
constexpr AttributeName attributeNames[] = {
    // With no value.
    {"allocalign", 15}, {"allocptr", 15}, {"alwaysinline"}, {"argmemonly", 14, 15}, {"builtin"},
    {"cold"}, {"convergent"}, {"coro_only_destroy_when_complete", 18}, {"coro_elide_safe", 20},
    {"dead_on_return", 21, 22}, {"dead_on_unwind", 18}, {"disable_sanitizer_instrumentation"},
    {"flatten", 23}, {"fn_ret_thunk_extern", 15}, {"hot"}, {"hybrid_patchable", 19}, {"immarg"},
    {"inreg"}, {"inaccessiblememonly", 14, 15}, {"inaccessiblemem_or_argmemonly", 14, 15},
    {"inlinehint"}, {"jumptable"}, {"minsize"}, {"mustprogress"}, {"naked"}, {"nest"}, {"noalias"},
    {"nobuiltin"}, {"nocallback"}, {"nocapture", 14, 20}, {"nocf_check"},
    {"nocreateundeforpoison", 22}, {"nodivergencesource", 20}, {"noduplicate"}, {"noext", 20},
    {"nofree"}, {"noipa", 23}, {"noimplicitfloat"}, {"noinline"}, {"nomerge"}, {"nooutline", 23},
    {"noprofile"}, {"norecurse"}, {"noredzone"}, {"noreturn"}, {"nosanitize_bounds", 15},
    {"nosanitize_coverage"}, {"nosync"}, {"noundef"}, {"nounwind"}, {"nonlazybind"}, {"nonnull"},
    {"null_pointer_is_valid"}, {"optforfuzzing"}, {"optdebug", 18}, {"optsize"}, {"optnone"},
    {"presplitcoroutine", 15}, {"readnone"}, {"readonly"}, {"returned"}, {"returns_twice"},
    {"signext"}, {"safestack"}, {"sanitize_address"}, {"sanitize_alloc_token", 22},
    {"sanitize_hwaddress"}, {"sanitize_memtag"}, {"sanitize_memory"},
    {"sanitize_numerical_stability", 19}, {"sanitize_realtime", 20},
    {"sanitize_realtime_blocking", 20}, {"sanitize_thread"}, {"sanitize_type", 20},
    {"shadowcallstack"}, {"skipprofile", 16}, {"speculatable"}, {"speculative_load_hardening"},
    {"ssp"}, {"sspreq"}, {"sspstrong"}, {"strictfp"}, {"swiftasync"}, {"swifterror"}, {"swiftself"},
    {"uwtable", 14, 14}, {"willreturn"}, {"writable", 18}, {"writeonly"}, {"zeroext"},
    // With a type.
    {"byref"}, {"byval"}, {"elementtype"}, {"inalloca"}, {"preallocated"}, {"sret"},
    // With a number.
    {"align"}, {"allockind", 15}, {"allocsize"}, {"captures", 20}, {"dead_on_return", 23},
    {"denormal_fpenv", 23}, {"dereferenceable"}, {"dereferenceable_or_null"}, {"memory", 16},
    {"nofpclass", 17}, {"alignstack"}, {"uwtable", 15}, {"vscale_range"},
    // With ranges.
    {"range", 19}, {"initializes", 19}};

} // namespace
