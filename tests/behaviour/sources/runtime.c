// What the programs print with, and the hooks that instrumented code calls.
#include "common.h"

int printf(const char *, ...);

void show_int(int line, long long value) { printf("%d: %lld\n", line, value); }

// Six digits leave room for fused and reordered arithmetic.
void show_real(int line, double value) {
  if (value != value) printf("%d: nan\n", line);
  else printf("%d: %.6g\n", line, value);
}

void show_bytes(int line, const void *bytes, unsigned size) {
  printf("%d: ", line);
  for (unsigned i = 0; i < size; i++) printf("%02x", ((const u8 *)bytes)[i]);
  printf("\n");
}

int hidden(int value) { return value; }

static int depth, entered, covered;
void __cyg_profile_func_enter(void *function, void *caller) { depth++, entered = 1; }
void __cyg_profile_func_exit(void *function, void *caller) { depth--; }
void __sanitizer_cov_trace_pc_guard(u32 *guard) { covered = 1; }
void __sanitizer_cov_trace_pc_guard_init(u32 *start, u32 *end) {}
void __sanitizer_cov_pcs_init(const void *start, const void *end) {}
void __llvm_profile_instrument_target(u64 value, void *data, u32 site) {}
void __llvm_profile_instrument_memop(u64 value, void *data, u32 site) {}
void __llvm_profile_register_function(void *data) {}
void __llvm_profile_register_names_function(void *names, u64 size) {}
int __llvm_profile_runtime;

#if defined __wasm__ || defined _WIN32
usize __stack_chk_guard = 0x1234;
void __stack_chk_fail(void) { __builtin_trap(); }
#endif

#ifdef __wasm__
void __cxa_pure_virtual(void) { __builtin_trap(); }
// The C library's start-up code may know `main` only by this name.
int __original_main(void) __attribute__((alias("main")));
#endif

int main(void) {
  program();
  printf("end: %d %d\n", entered, covered);
  return 0;
}
