// Leaving the process while other threads compile. `exit` destroys LLVM's globals under them, so
// they are held until the process is gone. Both waits have a bound: a compilation may take minutes,
// and an exit handler of the application may be waiting for the very thread that is held.

#include "contain.h"

#include <atomic>
#include <chrono>
#include <thread>

#ifdef __linux__
#include <sys/syscall.h>
#include <unistd.h>
#endif

namespace {

constexpr std::chrono::milliseconds exitWaitStep(1);
constexpr int exitWaitSteps = 1000;
constexpr std::chrono::seconds exitHold(3);

std::atomic<std::thread::id> exitingThread{};
std::atomic<bool> exitOutlastedHold{false};
std::atomic<int> threadsInsideLlvm{0};

bool anotherThreadIsExiting() {
  std::thread::id exiting = exitingThread;
  return exiting != std::thread::id() && exiting != std::this_thread::get_id();
}

void beginExit() {
  std::thread::id nobody;
  if (!exitingThread.compare_exchange_strong(nobody, std::this_thread::get_id()))
    return;
  for (int step = 0; step < exitWaitSteps && threadsInsideLlvm > 0; ++step)
    std::this_thread::sleep_for(exitWaitStep);
}

// Exit handlers run latest first, and LLVM makes many of its globals at their first use. So ours
// is registered again and again, ever more rarely.
void registerExitHandler() {
  static std::atomic<uint64_t> calls{0};
  if (isPowerOf2_64(++calls))
    std::atexit(beginExit);
}

#ifdef __linux__
// The destructors of the main thread's thread-locals run before any exit handler.
struct MainThreadWatch {
  ~MainThreadWatch() { beginExit(); }
};

[[maybe_unused]] const bool watchesMainThread = [] {
  if (syscall(SYS_gettid) != getpid())
    return false;
  static thread_local MainThreadWatch watch;
  return true;
}();
#endif

} // namespace

void yieldToExit() {
  if (anotherThreadIsExiting() && !exitOutlastedHold) {
    std::this_thread::sleep_for(exitHold);
    exitOutlastedHold = true;
  }
}

InsideLlvm::InsideLlvm() {
  registerExitHandler();
  ++threadsInsideLlvm;
  if (anotherThreadIsExiting()) {
    --threadsInsideLlvm;
    yieldToExit();
    ++threadsInsideLlvm;
  }
}

InsideLlvm::~InsideLlvm() {
  --threadsInsideLlvm;
  yieldToExit();
}
