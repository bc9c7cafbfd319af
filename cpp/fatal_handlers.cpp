// LLVM's handlers for fatal errors and for a lack of memory. The process has one of each, which the
// application may have set too. They are ours only during a contained call, and what other threads
// report meanwhile goes on to the application's.

#include "contain.h"

#include "llvm/Support/ErrorHandling.h"

#include <cstdio>
#include <mutex>
#include <new>

namespace {

struct FatalHandler {
  fatal_error_handler_t function = nullptr;
  void *data = nullptr;
};

struct HandlerSlot {
  void (*install)(fatal_error_handler_t, void *);
  void (*remove)();
  fatal_error_handler_t ours;
  // LLVM's own variables, where they could be found.
  const volatile uintptr_t *function = nullptr, *data = nullptr;
  FatalHandler applications = {};
};

// Never destroyed, since threads use it while the process exits.
std::mutex &handlerMutex = *new std::mutex;
size_t handlerUsers = 0;
std::new_handler applicationsNewHandler = nullptr;

bool passOn(void *slot, const char *reason, bool isBug) {
  handlerMutex.lock();
  FatalHandler handler = static_cast<HandlerSlot *>(slot)->applications;
  handlerMutex.unlock();
  if (handler.function)
    handler.function(handler.data, reason, isBug);
  return handler.function != nullptr;
}

void onFatalError(void *slot, const char *reason, bool isBug) {
  escape(LC_ENDED_FATALLY, reason);
  // LLVM ends the process when this returns.
  if (!passOn(slot, reason, isBug))
    std::fprintf(stderr, "LLVM ERROR: %s\n", reason);
}

void onFailedAllocation(void *slot, const char *reason, bool isBug) {
  escape(LC_ENDED_IN_CRASH, "it ran out of memory");
  if (!passOn(slot, reason, isBug))
    std::fprintf(stderr, "LLVM ERROR: out of memory\n%s\n", reason);
  std::abort();
}

void onFailedNew() {
  escape(LC_ENDED_IN_CRASH, "it ran out of memory");
  // `new` tries again, and then fails in the application's way.
  std::lock_guard<std::mutex> lock(handlerMutex);
  std::set_new_handler(applicationsNewHandler);
}

HandlerSlot handlerSlots[] = {
    {install_fatal_error_handler, remove_fatal_error_handler, onFatalError},
    {install_bad_alloc_error_handler, remove_bad_alloc_error_handler, onFailedAllocation}};

void installOurs(HandlerSlot &slot) {
  slot.remove();
  slot.install(slot.ours, &slot);
}

struct Words {
  const volatile uintptr_t *first = nullptr;
  size_t count = 0;
};

// The variables of the library or program that holds LLVM.
Words variablesOfLlvm() {
  constexpr uintptr_t mostBytes = 64 << 20;
  auto [start, end] = segmentsAround(reinterpret_cast<void *>(handlerSlots[0].install)).variables;
  start = alignTo(start, sizeof(uintptr_t));
  if (start >= end || end - start > mostBytes)
    return {};
  return {reinterpret_cast<uintptr_t *>(start), (end - start) / sizeof(uintptr_t)};
}

std::vector<uintptr_t> copyOf(Words words) {
  std::vector<uintptr_t> copy(words.first, words.first + words.count);
#if defined(__linux__) && defined(__x86_64__)
  // Tells Valgrind that even the padding among them may be compared. Without it this does nothing.
  constexpr uintptr_t makeDefined = 0x4d430002;
  uintptr_t request[6] = {makeDefined, reinterpret_cast<uintptr_t>(copy.data()),
                          copy.size() * sizeof(uintptr_t)};
  uintptr_t answer = 0;
  asm volatile("rolq $3, %%rdi; rolq $13, %%rdi; rolq $61, %%rdi; rolq $51, %%rdi; xchgq %%rbx, %%rbx"
               : "+d"(answer)
               : "a"(request)
               : "cc", "memory");
#endif
  return copy;
}

// LLVM cannot be asked for its handlers. But they are in the words that take the values of ours
// when those are installed, and that become null when those are removed.
void findApplicationsHandlers() {
  Words variables = variablesOfLlvm();
  std::vector<uintptr_t> before = copyOf(variables);
  for (HandlerSlot &slot : handlerSlots) {
    installOurs(slot);
    auto function = reinterpret_cast<uintptr_t>(slot.ours);
    auto data = reinterpret_cast<uintptr_t>(&slot);
    std::vector<uintptr_t> after = copyOf(variables);
    SmallVector<std::pair<size_t, bool>, 2> changed;
    for (size_t i = 0; i < variables.count; ++i)
      if (uintptr_t now = after[i]; now != before[i] && (now == function || now == data))
        changed.push_back({i, now == function});
    slot.remove();
    FatalHandler earlier;
    for (auto [i, isFunction] : changed) {
      if (variables.first[i] != 0)
        continue;
      (isFunction ? slot.function : slot.data) = variables.first + i;
      if (isFunction)
        earlier.function = reinterpret_cast<fatal_error_handler_t>(before[i]);
      else
        earlier.data = reinterpret_cast<void *>(before[i]);
    }
    if (!slot.function || !slot.data)
      slot.function = slot.data = nullptr;
    else if (earlier.function)
      slot.install(earlier.function, earlier.data);
  }
}

// Where the variables were not found, the application is taken to have no handler.
FatalHandler installedIn(const HandlerSlot &slot) {
  if (!slot.function)
    return {handlerUsers ? slot.ours : nullptr, nullptr};
  return {reinterpret_cast<fatal_error_handler_t>(*slot.function),
          reinterpret_cast<void *>(*slot.data)};
}

} // namespace

FatalHandlers::FatalHandlers() {
  std::lock_guard<std::mutex> lock(handlerMutex);
  static bool hasSearched = false;
  if (!std::exchange(hasSearched, true))
    findApplicationsHandlers();
  for (HandlerSlot &slot : handlerSlots) {
    if (FatalHandler now = installedIn(slot); now.function != slot.ours) {
      slot.applications = now;
      installOurs(slot);
    }
  }
  if (std::new_handler now = std::set_new_handler(onFailedNew); now != onFailedNew)
    applicationsNewHandler = now;
  ++handlerUsers;
}

FatalHandlers::~FatalHandlers() {
  std::lock_guard<std::mutex> lock(handlerMutex);
  if (handlerUsers == 1) {
    for (HandlerSlot &slot : handlerSlots) {
      if (installedIn(slot).function != slot.ours)
        continue;
      slot.remove();
      if (slot.applications.function)
        slot.install(slot.applications.function, slot.applications.data);
    }
    if (std::get_new_handler() == onFailedNew)
      std::set_new_handler(applicationsNewHandler);
  }
  --handlerUsers;
}
