// Objects that the JIT is given. LLVM's linker gets some things wrong without a word, which the JIT's
// own objects never have, so they are looked for here.

#include "bridge.h"

#include "llvm/BinaryFormat/ELF.h"
#include "llvm/Object/ELFObjectFile.h"

// On AArch64 it neither makes a right offset table, nor notices an address that is out of reach.
static bool needsNearSymbols(const object::RelocationRef &relocation, bool isUndefined) {
  switch (relocation.getType()) {
  case ELF::R_AARCH64_ADR_GOT_PAGE:
  case ELF::R_AARCH64_LD64_GOT_LO12_NC: return true;
  case ELF::R_AARCH64_ADR_PREL_PG_HI21:
  case ELF::R_AARCH64_PREL32: return isUndefined;
  default: return false;
  }
}

static bool checkElf(const object::ELFObjectFileBase &file, LcSink error) {
  auto nameOf = [](const object::SymbolRef &symbol) {
    auto name = expectedToOptional(symbol.getName());
    return name ? *name : "";
  };
  StringMap<unsigned> namesakes;
  for (const object::ELFSymbolRef &symbol : file.symbols()) {
    if (symbol.getELFType() == ELF::STT_TLS)
      return report(error, "`" + nameOf(symbol) + "` is a native thread-local; use -femulated-tls");
    if (symbol.getELFType() == ELF::STT_GNU_IFUNC)
      return report(error, "`" + nameOf(symbol) + "` is an ifunc");
    if (symbol.getELFType() != ELF::STT_SECTION && symbol.getELFType() != ELF::STT_FILE)
      ++namesakes[nameOf(symbol)];
  }
  // It finds even a local symbol by its name.
  auto isUnique = [&](const object::SymbolRef &symbol) {
    return namesakes.lookup(nameOf(symbol)) < 2 ||
           report(error, "several symbols are called `" + nameOf(symbol) + "`");
  };
  for (const object::ELFSymbolRef &symbol : file.symbols())
    if (symbol.getBinding() != ELF::STB_LOCAL && !isUnique(symbol))
      return false;
  for (const object::SectionRef &section : file.sections())
    for (const object::RelocationRef &relocation : section.relocations()) {
      object::symbol_iterator symbol = relocation.getSymbol();
      if (symbol == file.symbol_end())
        continue;
      if (!isUnique(*symbol))
        return false;
      auto flags = expectedToOptional(symbol->getFlags());
      if (file.getArch() == Triple::aarch64 &&
          needsNearSymbols(relocation, flags && *flags & object::SymbolRef::SF_Undefined))
        return report(error, "it needs `" + nameOf(*symbol) +
                                 "` to be near; use -mcmodel=large and -fno-pic");
    }
  return true;
}

// GCC marks the variables of inline functions as unique, which the linker takes for strong.
static void weakenUniqueSymbols(const object::ELFObjectFileBase &file) {
  for (const object::ELFSectionRef section : file.sections()) {
    auto table = expectedToOptional(section.getContents());
    if (!table || section.getType() != ELF::SHT_SYMTAB || file.getBytesInAddress() != 8)
      continue;
    auto *symbols = reinterpret_cast<ELF::Elf64_Sym *>(const_cast<char *>(table->data()));
    for (size_t i = 0; i < table->size() / sizeof *symbols; ++i)
      if (symbols[i].getBinding() == ELF::STB_GNU_UNIQUE)
        symbols[i].setBinding(ELF::STB_WEAK);
  }
}

bool lc_object_adopt(char *bytes, size_t len, bool is_foreign, LcSink error) {
  auto opened = object::ObjectFile::createObjectFile({StringRef(bytes, len), ""});
  if (!opened)
    return report(error, "it is no object file, or damaged: " + toString(opened.takeError()));
  const object::ObjectFile &file = **opened;
  Triple process(sys::getProcessTriple());
  if (!file.isRelocatableObject())
    return report(error, "it is a program or a shared library; use `Jit::load_library`");
  if (file.getArch() != process.getArch() || file.isELF() != process.isOSBinFormatELF() ||
      file.isMachO() != process.isOSBinFormatMachO() ||
      file.getBytesInAddress() != sizeof(void *))
    return report(error, "it is " + file.getFileFormatName() + ", not for " + process.str());
  auto *elf = dyn_cast<object::ELFObjectFileBase>(&file);
  if (!is_foreign || !elf)
    return true;
  weakenUniqueSymbols(*elf);
  return checkElf(*elf, error);
}
