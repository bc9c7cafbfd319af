// The jump out of LLVM.

#include "contain.h"

#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/thread.h"

#include <condition_variable>
#include <csetjmp>
#include <cstring>
#include <mutex>
#include <thread>

namespace {

// How a thread tells the one that started it that it has ended.
struct Ending {
  std::mutex mutex;
  std::condition_variable changed;
  compat::Maybe<uint32_t> how;

  void tell(uint32_t ending) {
    std::lock_guard<std::mutex> lock(mutex);
    how = ending;
    changed.notify_one();
  }

  uint32_t wait() {
    std::unique_lock<std::mutex> lock(mutex);
    changed.wait(lock, [&] { return bool(how); });
    return *how;
  }
};

struct Landing {
  std::jmp_buf place;
  // Set in place of that, on a thread that never comes back.
  Ending *ending = nullptr;
  // Not a string: memory may be what ran out.
  char cause[4096];
};

thread_local Landing *innermostLanding = nullptr;

// A frame of its own, so that it has no variable for the jump to clobber.
LLVM_ATTRIBUTE_NOINLINE uint32_t runUntilEscape(Landing &landing, function_ref<void()> &work) {
  switch (setjmp(landing.place)) {
  case 0: work(); return LC_ENDED_WELL;
  case LC_ENDED_FATALLY: return LC_ENDED_FATALLY;
  default: return LC_ENDED_IN_CRASH;
  }
}

} // namespace

void escape(uint32_t ending, const char *cause) {
  Landing *landing = innermostLanding;
  if (!landing)
    return;
  size_t len = std::min(std::strlen(cause), sizeof landing->cause - 1);
  std::memcpy(landing->cause, cause, len);
  landing->cause[len] = '\0';
  if (landing->ending) {
    landing->ending->tell(ending);
    for (;;)
      std::this_thread::sleep_for(std::chrono::hours(24));
  }
  std::longjmp(landing->place, int(ending));
}

uint32_t contain(LcSink error, function_ref<void()> work) {
  InsideLlvm inside;
  FatalHandlers handlers;
  catchFaults();
  // Pass managers keep a list of what they are doing, whose entries are on the stack.
  const void *activities = SavePrettyStackState();
  Landing landing;
  Landing *outer = std::exchange(innermostLanding, &landing);
  uint32_t ending = runUntilEscape(landing, work);
  innermostLanding = outer;
  if (ending != LC_ENDED_WELL) {
    RestorePrettyStackState(activities);
    put(error, landing.cause);
  }
  return ending;
}

uint32_t containOnThread(LcSink error, size_t stackBytes, function_ref<void()> work) {
  auto ending = std::make_unique<Ending>();
  Landing landing;
  landing.ending = ending.get();
  auto run = [&] {
    FaultStack stack;
    catchFaults();
    innermostLanding = &landing;
    work();
    innermostLanding = nullptr;
    landing.ending->tell(LC_ENDED_WELL);
  };
  uint32_t how = LC_ENDED_WELL;
  auto startAndWait = [&] {
    llvm::thread thread(compat::Maybe<unsigned>(unsigned(stackBytes)), run);
    how = ending->wait();
    if (how == LC_ENDED_WELL)
      return thread.join();
    thread.detach();
    // The thread may still be unlocking it.
    ending.release();
  };
  // Not getting a thread is a fatal error too. The system may have room for a smaller stack.
  constexpr size_t usualStack = 8 << 20;
  LcSink unheard{nullptr, [](void *, LcStr) {}};
  uint32_t started = LC_ENDED_FATALLY;
  for (; started != LC_ENDED_WELL && stackBytes > 2 * usualStack; stackBytes /= 2)
    started = contain(unheard, startAndWait);
  if (started != LC_ENDED_WELL)
    started = contain(error, startAndWait);
  if (how != LC_ENDED_WELL)
    put(error, landing.cause);
  return started == LC_ENDED_WELL ? how : started;
}
