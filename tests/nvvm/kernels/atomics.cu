// Atomic operations of each kind and width, and fences.
#include "prelude.h"

KERNEL histogram(const unsigned char *in, int *bins, float *sum, double *wide, unsigned *ticket) {
  __shared__ float local;
  int value = in[thread_id()];
  __nvvm_atom_add_gen_i(bins + value, 1);
  __nvvm_atom_max_gen_i(bins + 256, value);
  __nvvm_atom_cas_gen_i(bins + 257, 0, value);
  __nvvm_atom_add_gen_f(&local, value);
  __nvvm_membar_gl();
  __nvvm_atom_add_gen_f(sum, local);
  __nvvm_atom_add_gen_d(wide, value);
  ticket[2] = __nvvm_atom_inc_gen_ui(ticket, 100) + __nvvm_atom_dec_gen_ui(ticket + 1, 100);
}

KERNEL publish(int *flag, float *data, char *bytes, short *halves, void **head) {
  float seen;
  __atomic_load(data, &seen, __ATOMIC_RELAXED);
  __atomic_store_n(flag, int(seen), __ATOMIC_RELEASE);
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  int old = __atomic_load_n(flag + 1, __ATOMIC_ACQUIRE);
  old += __atomic_fetch_nand(flag + 2, old, __ATOMIC_RELAXED);
  old += __atomic_fetch_add(bytes + thread_id(), 1, __ATOMIC_RELAXED);
  short expected = old;
  __atomic_compare_exchange_n(halves + 1, &expected, 7, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
  data[1] = __atomic_fetch_max(data + 2, float(expected), __ATOMIC_RELAXED);
  void *previous = __atomic_exchange_n(head, (void *)data, __ATOMIC_RELAXED);
  __atomic_compare_exchange_n(head + 1, &previous, flag, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
}
