// The jump out of LLVM.

#include "contain.h"

#include "llvm/Support/PrettyStackTrace.h"

#include <csetjmp>
#include <cstring>

namespace {

struct Landing {
  std::jmp_buf place;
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
