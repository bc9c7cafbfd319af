// Where the code and the variables of a loaded library or program are.

#include "contain.h"

#if defined(__linux__) && defined(__LP64__)

// Not <link.h>, whose macros have the names of LLVM's constants.
#include "llvm/BinaryFormat/ELF.h"

#include <dlfcn.h>

Segments segmentsAround(const void *function) {
  Segments found;
  Dl_info image;
  if (!dladdr(function, &image) || !image.dli_fbase)
    return found;
  auto base = reinterpret_cast<uintptr_t>(image.dli_fbase);
  const auto &header = *static_cast<const ELF::Elf64_Ehdr *>(image.dli_fbase);
  if (!header.checkMagic())
    return found;
  ArrayRef<ELF::Elf64_Phdr> all(reinterpret_cast<const ELF::Elf64_Phdr *>(base + header.e_phoff),
                                header.e_phnum);
  auto first = find_if(all, [](const auto &segment) { return segment.p_type == ELF::PT_LOAD; });
  uintptr_t bias = base - (first->p_vaddr - first->p_offset), constantsEnd = 0;
  for (const ELF::Elf64_Phdr &segment : all) {
    Extent extent{bias + segment.p_vaddr, bias + segment.p_vaddr + segment.p_memsz};
    if (segment.p_type == ELF::PT_GNU_RELRO)
      constantsEnd = extent.end;
    if (segment.p_type == ELF::PT_LOAD && extent.holds(reinterpret_cast<uintptr_t>(function)))
      found.code = extent;
    if (segment.p_type == ELF::PT_LOAD && segment.p_flags & ELF::PF_W)
      found.variables = extent;
  }
  if (found.variables.holds(constantsEnd))
    found.variables.start = constantsEnd;
  return found;
}

#else
Segments segmentsAround(const void *) { return {}; }
#endif
