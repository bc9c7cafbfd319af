// Pages of memory for the JIT, on any system.

#include "bridge.h"

#include "llvm/Support/Memory.h"
#include "llvm/Support/Process.h"

#ifndef _WIN32
#include <sys/mman.h>
#endif

constexpr unsigned writablePages = sys::Memory::MF_READ | sys::Memory::MF_WRITE;

static sys::MemoryBlock pagesAt(uintptr_t start, size_t len) {
  return sys::MemoryBlock(reinterpret_cast<void *>(start), len);
}

size_t lc_page_size(void) { return sys::Process::getPageSizeEstimate(); }

uintptr_t lc_pages_map(size_t len) {
  std::error_code error;
  sys::MemoryBlock pages = sys::Memory::allocateMappedMemory(len, nullptr, writablePages, error);
  return error ? 0 : reinterpret_cast<uintptr_t>(pages.base());
}

void lc_pages_unmap(uintptr_t start, size_t len) {
  sys::MemoryBlock pages = pagesAt(start, len);
  (void)sys::Memory::releaseMappedMemory(pages);
}

bool lc_pages_protect(uintptr_t start, size_t len, uint32_t area) {
  // In the order of `LC_AREA_*`.
  const unsigned rights[] = {sys::Memory::MF_READ | sys::Memory::MF_EXEC, sys::Memory::MF_READ,
                             writablePages};
  return !sys::Memory::protectMappedMemory(pagesAt(start, len), rights[area]);
}

void lc_pages_discard([[maybe_unused]] uintptr_t start, [[maybe_unused]] size_t len) {
#ifndef _WIN32
  auto *pages = reinterpret_cast<void *>(start);
  // The system refuses for pages that are locked in memory.
  if (madvise(pages, len, MADV_DONTNEED) != 0 && lc_pages_protect(start, len, LC_AREA_DATA))
    std::memset(pages, 0, len);
#endif
}
