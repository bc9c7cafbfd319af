// Crashes inside LLVM. A release build has no assertions, so IR that a pass does not expect ends
// in a null pointer, a trap or a recursion without end. Any other signal goes on to the handler
// that was there before.

#include "contain.h"

#if defined(__linux__) && (defined(__x86_64__) || defined(__aarch64__))

#include <csignal>
#include <dlfcn.h>
#include <pthread.h>
#include <ucontext.h>

namespace {

constexpr int faultSignals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP};
struct sigaction earlierActions[NSIG];

// The code of the library that `malloc` comes from.
Extent allocatorCode;

// Reading a thread-local for the first time may allocate, which a handler must not.
pthread_key_t catchesFaultsKey;

// In the allocator a lock may be held, or the heap be damaged. A null pointer there comes from a
// function like `memcpy`, which shares the library.
bool canLeave(const siginfo_t &info, const ucontext_t &context) {
#ifdef __x86_64__
  auto code = uintptr_t(context.uc_mcontext.gregs[REG_RIP]);
#else
  auto code = uintptr_t(context.uc_mcontext.pc);
#endif
  bool isNull = info.si_code == SEGV_MAPERR && reinterpret_cast<uintptr_t>(info.si_addr) < 1 << 16;
  return !allocatorCode.holds(code) || isNull;
}

const char *describeFault(int signal) {
  switch (signal) {
  case SIGFPE: return "it divided by zero";
  case SIGILL:
  case SIGTRAP: return "it reached code that it takes to be unreachable";
  default: return "it made a bad memory access, or ran out of stack";
  }
}

void onFault(int signal, siginfo_t *info, void *rawContext) {
  auto &context = *static_cast<ucontext_t *>(rawContext);
  bool wasSent = info->si_code <= 0;
  if (!wasSent) {
    yieldToExit();
    if (pthread_getspecific(catchesFaultsKey) && canLeave(*info, context)) {
      sigset_t inHandler;
      pthread_sigmask(SIG_SETMASK, &context.uc_sigmask, &inHandler);
      escape(LC_ENDED_IN_CRASH, describeFault(signal));
      pthread_sigmask(SIG_SETMASK, &inHandler, nullptr);
    }
  }
  const struct sigaction &earlier = earlierActions[signal];
  if (earlier.sa_handler == SIG_IGN && wasSent)
    return;
  if (earlier.sa_handler == SIG_DFL || earlier.sa_handler == SIG_IGN) {
    std::signal(signal, SIG_DFL);
    std::raise(signal);
    return;
  }
  if (earlier.sa_flags & SA_RESETHAND)
    std::signal(signal, SIG_DFL);
  pthread_sigmask(SIG_BLOCK, &earlier.sa_mask, nullptr);
  if (earlier.sa_flags & SA_NODEFER) {
    sigset_t own;
    sigemptyset(&own);
    sigaddset(&own, signal);
    pthread_sigmask(SIG_UNBLOCK, &own, nullptr);
  }
  if (earlier.sa_flags & SA_SIGINFO)
    earlier.sa_sigaction(signal, info, rawContext);
  else
    earlier.sa_handler(signal);
}

bool installFaultHandler() {
  if (pthread_key_create(&catchesFaultsKey, nullptr) != 0)
    return false;
  allocatorCode = segmentsAround(reinterpret_cast<void *>(&std::malloc)).code;
  // A later handler may pass signals on to this one, so a library that holds it must stay loaded.
  if (Dl_info image; dladdr(reinterpret_cast<void *>(&onFault), &image) &&
                     !dlopen(image.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE))
    dlerror();
  struct sigaction action = {};
  action.sa_sigaction = onFault;
  // Rust's threads have a second stack, on which an overflow of the first can be handled.
  action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
  for (int signal : faultSignals) {
    sigaction(signal, nullptr, &earlierActions[signal]);
    sigaction(signal, &action, nullptr);
  }
  return true;
}

} // namespace

void catchFaults() {
  static const bool isInstalled = installFaultHandler();
  if (isInstalled)
    pthread_setspecific(catchesFaultsKey, &isInstalled);
}

FaultStack::FaultStack() {
  constexpr size_t size = 64 << 10;
  bytes.reset(new char[size]);
  stack_t stack = {};
  stack.ss_sp = bytes.get();
  stack.ss_size = size;
  sigaltstack(&stack, nullptr);
}

FaultStack::~FaultStack() {
  stack_t stack = {};
  stack.ss_flags = SS_DISABLE;
  sigaltstack(&stack, nullptr);
}

#else
void catchFaults() {}
FaultStack::FaultStack() = default;
FaultStack::~FaultStack() = default;
#endif
