// Coming back from a call in which LLVM gives up.
//
// LLVM has no exceptions, so the way back is a `longjmp` over its frames. No destructor runs: what
// those frames own is leaked, and whatever they were changing must never be touched again, not even
// to free it, since it may still point into the stack.

#ifndef LLVM_COMPAT_CONTAIN_H
#define LLVM_COMPAT_CONTAIN_H

#include "bridge.h"

// Runs `work`, and gives one of `LC_ENDED_*`. Unless it ended well, the cause goes to `error`.
// `work` calls only LLVM: no frame of Rust may be jumped over.
uint32_t contain(LcSink error, function_ref<void()> work);

// As `contain`, for work that links objects on its stack into LLVM's global lists, as the pass
// manager does with its timers. It gets a thread, which after a failure sleeps for good, so that its
// stack stays as it is.
uint32_t containOnThread(LcSink error, size_t stackBytes, function_ref<void()> work);

// contain.cpp: leaves the innermost `contain` of this thread. It returns only if there is none.
void escape(uint32_t ending, const char *cause);

// fatal_handlers.cpp: LLVM's handlers are ours while one of these exists, on any thread.
struct FatalHandlers {
  FatalHandlers();
  ~FatalHandlers();
};

// faults.cpp: makes a bad memory access or a trap in LLVM on this thread `escape`.
void catchFaults();
// Gives a thread that Rust did not start a second stack, on which to handle an overflow of its own.
struct FaultStack {
  FaultStack();
  ~FaultStack();
  std::unique_ptr<char[]> bytes;
};

// exiting.cpp: while one of these exists, `exit` waits a little before it destroys LLVM's globals.
struct InsideLlvm {
  InsideLlvm();
  ~InsideLlvm();
};
// If another thread is in `exit`, gives it the time to finish. Safe in a signal handler.
void yieldToExit();

struct Extent {
  uintptr_t start = 0, end = 0;
  bool holds(uintptr_t address) const { return start <= address && address < end; }
};
struct Segments {
  Extent code, variables;
};
// segments.cpp: those of the library or program that has the function. Empty if they are unknown.
Segments segmentsAround(const void *function);

#endif
