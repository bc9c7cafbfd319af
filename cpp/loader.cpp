// Linking one object into this process, with LLVM's RuntimeDyld. The caller provides the memory and
// the address of every name.

#include "contain.h"

#include "llvm/BinaryFormat/ELF.h"
#include "llvm/ExecutionEngine/JITEventListener.h"
#include "llvm/ExecutionEngine/RTDyldMemoryManager.h"
#include "llvm/ExecutionEngine/RuntimeDyld.h"
#include "llvm/Object/ELFObjectFile.h"

using object::ObjectFile;
using object::SectionRef;
using object::SymbolRef;

static std::unique_ptr<ObjectFile> openObject(LcStr bytes) {
  auto file = expectedToOptional(ObjectFile::createObjectFile({view(bytes), ""}));
  return file ? std::move(*file) : nullptr;
}

static bool holdsRoutines(StringRef section) {
  StringRef family = section.split('.').second.split('.').first;
  return section.substr(0, 1) == "." &&
         is_contained(ArrayRef<StringRef>{"preinit_array", "init_array", "fini_array", "ctors", "dtors"},
                      family);
}

// Visits the symbols that the object shares with others, then its sections of constructors and
// destructors. False if it is damaged.
static bool eachPart(const ObjectFile &file,
                     function_ref<void(LcObjectPart, const SectionRef *)> visit) {
  for (const SymbolRef &symbol : file.symbols()) {
    auto flags = expectedToOptional(symbol.getFlags());
    auto name = expectedToOptional(symbol.getName());
    if (!flags || !name)
      return false;
    // The linker provides the table. A shared pointer to a personality routine might be out of
    // reach, and would tie the objects together.
    if (!(*flags & SymbolRef::SF_Global) || *name == "_GLOBAL_OFFSET_TABLE_" ||
        name->substr(0, 7) == "DW.ref.")
      continue;
    bool isWeak = *flags & SymbolRef::SF_Weak;
    LcObjectPart part{isWeak ? LC_OBJECT_DEFINES_WEAKLY : LC_OBJECT_DEFINES, borrow(*name), 0};
    if (*flags & SymbolRef::SF_Undefined)
      part.role = isWeak ? LC_OBJECT_NEEDS_WEAKLY : LC_OBJECT_NEEDS;
    else if (*flags & SymbolRef::SF_Common)
      part = {LC_OBJECT_DEFINES_COMMON, part.name, symbol.getCommonSize()};
    else if (file.isELF())
      part.size = object::ELFSymbolRef(symbol).getSize();
    visit(part, nullptr);
  }
  for (const SectionRef &section : file.sections())
    if (auto name = expectedToOptional(section.getName()); name && holdsRoutines(*name))
      visit({LC_OBJECT_ROUTINES, borrow(*name), section.getSize()}, &section);
  return true;
}

bool lc_object_parts(LcStr bytes, LcSink list) {
  std::unique_ptr<ObjectFile> file = openObject(bytes);
  if (!file)
    return false;
  bool hasPrefix = file->isMachO() || (file->isCOFF() && file->getArch() == Triple::x86);
  return eachPart(*file, [&](LcObjectPart part, const SectionRef *) {
    if (StringRef name = view(part.name); hasPrefix && name.consume_front("_"))
      part.name = borrow(name);
    put(list, StringRef(reinterpret_cast<const char *>(&part), sizeof part));
  });
}

#ifdef __linux__
constexpr bool pagesAreZero = true;
#else
constexpr bool pagesAreZero = false;
#endif

struct LcLoader final : RuntimeDyld::MemoryManager, JITSymbolResolver {
  std::unique_ptr<ObjectFile> file;
  RuntimeDyld linker{*this, *this};
  std::unique_ptr<RuntimeDyld::LoadedObjectInfo> placed;
  // In the order of `lc_object_parts`, in which these sections come last.
  std::vector<StringRef> names;
  std::vector<SectionRef> routines;
  // The names that come from elsewhere.
  StringMap<uint64_t> imports;
  LcReserve reserve;
  uintptr_t next[LC_AREA_COUNT] = {}, end[LC_AREA_COUNT] = {};
  bool constantsHoldStubs = false;
  LcStr frames = {};
  // The object, if its sections of zeros were made smaller, and their true sizes.
  std::vector<char> edited;
  StringMap<uint64_t> zeroSections;
  uint64_t zeroBytes = 0;

  // The linker would write each zero, and so take memory for pages that the program never touches.
  // Those that Linux hands out are zero already. False for an alignment that the linker would lose.
  bool open(LcStr bytes) {
    file = openObject(bytes);
    if (!file->isELF() || file->getBytesInAddress() != 8)
      return true;
    constexpr uint64_t many = 1 << 20, one = 1;
    for (const SectionRef &section : file->sections()) {
      auto *header = reinterpret_cast<const ELF::Elf64_Shdr *>(section.getRawDataRefImpl().p);
      if (header->sh_addralign > UINT32_MAX)
        return false;
      if (header->sh_type != ELF::SHT_NOBITS || header->sh_size < many || !pagesAreZero ||
          header->sh_flags & ELF::SHF_EXECINSTR || !(header->sh_flags & ELF::SHF_WRITE))
        continue;
      auto name = expectedToOptional(section.getName());
      auto isNamesake = [&](const SectionRef &other) {
        return other != section && expectedToOptional(other.getName()) == name;
      };
      if (!name || any_of(file->sections(), isNamesake))
        continue;
      zeroSections[*name] = header->sh_size;
      zeroBytes = SaturatingAdd<uint64_t>(zeroBytes, header->sh_size);
      if (edited.empty())
        edited.assign(bytes.data, bytes.data + bytes.len);
      std::memcpy(&edited[reinterpret_cast<const char *>(&header->sh_size) - bytes.data], &one, 8);
    }
    if (!edited.empty())
      file = openObject({edited.data(), edited.size()});
    return true;
  }

  uint64_t sizeOf(const SectionRef &section) const {
    auto name = expectedToOptional(section.getName());
    return std::max(section.getSize(), name ? zeroSections.lookup(*name) : 0);
  }

  bool isX86Elf() const { return file->isELF() && file->getArch() == Triple::x86_64; }

  // What the linker asks for leaves out some entries of the offset table. That table and the
  // unwinding tables go with the code, so that a small module takes one page.
  uint64_t extraForCode(uint64_t constants) {
    constexpr uint64_t forRelocation = 64, forPadding = 128;
    uint64_t extra = forPadding;
    for (const SectionRef &section : file->sections()) {
      auto name = expectedToOptional(section.getName());
      if (name && *name == ".eh_frame")
        extra += section.getSize();
      auto patched = expectedToOptional(section.getRelocatedSection());
      bool patchesData = patched && *patched != file->section_end() && !(*patched)->isText();
      for (const object::RelocationRef &relocation : section.relocations()) {
        extra += forRelocation;
        constantsHoldStubs |=
            patchesData && isX86Elf() && relocation.getType() == ELF::R_X86_64_PLT32;
      }
    }
    return extra + (constantsHoldStubs ? constants : 0);
  }

  bool needsToReserveAllocationSpace() override { return true; }

  void reserveAllocationSpace(uintptr_t code, compat::SectionAlign codeAlign, uintptr_t constants,
                              compat::SectionAlign constantsAlign, uintptr_t data,
                              compat::SectionAlign dataAlign) override {
    auto padded = [](uint64_t size, compat::SectionAlign align) {
      return size ? size + Align(align).value() : 0;
    };
    uint64_t sizes[LC_AREA_COUNT];
    sizes[LC_AREA_CONSTANTS] = padded(constants, constantsAlign);
    sizes[LC_AREA_DATA] = SaturatingAdd(padded(data, dataAlign), zeroBytes);
    sizes[LC_AREA_CODE] = padded(code, codeAlign) + extraForCode(sizes[LC_AREA_CONSTANTS]);
    if (!reserve.call(reserve.state, sizes, next))
      escape(LC_ENDED_FATALLY, "the system has no memory for the module's code and data");
    for (int area = 0; area < LC_AREA_COUNT; ++area)
      end[area] = next[area] + sizes[area];
  }

  uint8_t *take(int area, uintptr_t size, unsigned alignment) {
    uintptr_t start = alignTo(next[area], std::max(alignment, 1u));
    if (start > end[area] || size > end[area] - start)
      return nullptr;
    next[area] = start + size;
    return reinterpret_cast<uint8_t *>(start);
  }

  uint8_t *allocateCodeSection(uintptr_t size, unsigned alignment, unsigned, StringRef) override {
    return take(LC_AREA_CODE, size, alignment);
  }

  uint8_t *allocateDataSection(uintptr_t size, unsigned alignment, unsigned, StringRef name,
                               bool isConstant) override {
    if (name == ".eh_frame" || name == ".got" || (isConstant && constantsHoldStubs))
      return take(LC_AREA_CODE, size, alignment);
    size = std::max<uint64_t>(size, zeroSections.lookup(name));
    return take(isConstant ? LC_AREA_CONSTANTS : LC_AREA_DATA, size, alignment);
  }

  void registerEHFrames(uint8_t *start, uint64_t, size_t size) override {
    frames = {reinterpret_cast<const char *>(start), size};
  }
  void deregisterEHFrames() override {}
  bool finalizeMemory(std::string *) override { return false; }

  Expected<LookupSet> getResponsibilitySet(const LookupSet &weak) override {
    LookupSet own;
    for (StringRef name : weak)
      if (!imports.count(name))
        own.insert(name);
    return own;
  }

  void lookup(const LookupSet &wanted, OnResolvedFunction done) override {
    LookupResult found;
    for (StringRef name : wanted) {
      if (!imports.count(name))
        return done(make_error<StringError>("nothing defines `" + name + "`",
                                            inconvertibleErrorCode()));
      found[name] = JITEvaluatedSymbol(imports[name], JITSymbolFlags::Exported);
    }
    done(std::move(found));
  }

  bool allowsZeroSymbols() override { return true; }

  // The first and the last address that a symbol may stand for in a relocation.
  std::pair<uint64_t, uint64_t> extentOf(const SymbolRef &symbol, StringRef name) {
    if (auto import = imports.find(name); import != imports.end())
      return {import->second, import->second};
    auto section = expectedToOptional(symbol.getSection());
    if (section && *section != file->section_end()) {
      uint64_t start = placed->getSectionLoadAddress(**section);
      return {start, start + sizeOf(**section)};
    }
    uint64_t address = linker.getSymbol(name).getAddress();
    return {address, address};
  }

  // The linker would cut off an address that does not fit.
  std::string findOutOfReach() {
    for (const SectionRef &section : file->sections()) {
      auto patched = expectedToOptional(section.getRelocatedSection());
      bool hasTarget = patched && *patched != file->section_end();
      uint64_t base = hasTarget ? placed->getSectionLoadAddress(**patched) : 0;
      if (!base)
        continue;
      for (const object::RelocationRef &relocation : section.relocations()) {
        uint64_t type = relocation.getType();
        bool isAbsolute = type == ELF::R_X86_64_32 || type == ELF::R_X86_64_32S;
        object::symbol_iterator symbol = relocation.getSymbol();
        // The linker puts its jump to a far function behind the section, where data cannot run.
        bool jumpsFromData = type == ELF::R_X86_64_PLT32 &&
                             object::ELFSectionRef(**patched).getFlags() & ELF::SHF_WRITE;
        if ((!isAbsolute && !jumpsFromData && type != ELF::R_X86_64_PC32) ||
            symbol == file->symbol_end())
          continue;
        auto found = expectedToOptional(symbol->getName());
        StringRef name = found ? *found : "";
        bool isImport = imports.count(name);
        if (jumpsFromData && isImport)
          return "writable data holds a 32-bit offset to `" + name.str() + "`; make it constant";
        auto [first, last] = extentOf(*symbol, name);
        uint64_t origin = isAbsolute ? 0 : base + relocation.getOffset();
        if ((first || isImport) &&
            !(isInt<32>(int64_t(first - origin)) && isInt<32>(int64_t(last - origin))))
          return "`" + name.str() + "` is out of reach of a 32-bit address";
      }
    }
    return "";
  }

  void escapeOnError() {
    if (linker.hasError())
      escape(LC_ENDED_FATALLY, linker.getErrorString().str().c_str());
  }
};

uint32_t lc_loader_place(LcStr bytes, LcReserve reserve, uintptr_t *addresses, uintptr_t *ends,
                         LcLoader **result, LcSink error) {
  auto *loader = new LcLoader;
  if (!loader->open(bytes)) {
    delete loader;
    return put(error, "an alignment is above 2 GiB"), LC_ENDED_FATALLY;
  }
  *result = loader;
  loader->reserve = reserve;
  eachPart(*loader->file, [&](LcObjectPart part, const SectionRef *section) {
    if (section)
      return loader->routines.push_back(*section);
    if (addresses[loader->names.size()] == LC_ADDRESS_ELSEWHERE)
      loader->imports[view(part.name)] = 0;
    loader->names.push_back(view(part.name));
  });
  uint32_t ending = contain(error, [&] {
    loader->placed = loader->linker.loadObject(*loader->file);
    loader->escapeOnError();
  });
  if (ending != LC_ENDED_WELL)
    return ending;
  for (size_t i = 0; i < loader->names.size(); ++i)
    if (addresses[i] != LC_ADDRESS_ELSEWHERE)
      addresses[i] = loader->linker.getSymbol(loader->names[i]).getAddress();
  for (size_t i = 0; i < loader->routines.size(); ++i)
    addresses[loader->names.size() + i] = loader->placed->getSectionLoadAddress(loader->routines[i]);
  std::copy_n(loader->next, int(LC_AREA_COUNT), ends);
  return ending;
}

uint32_t lc_loader_link(LcLoader *loader, const uintptr_t *addresses, LcStr *frames, LcSink error) {
  for (size_t i = 0; i < loader->names.size(); ++i)
    if (auto import = loader->imports.find(loader->names[i]); import != loader->imports.end())
      import->second = addresses[i];
  if (std::string fault = loader->isX86Elf() ? loader->findOutOfReach() : ""; !fault.empty())
    return put(error, fault), LC_ENDED_FATALLY;
  return contain(error, [&] {
    loader->linker.resolveRelocations();
    loader->escapeOnError();
    loader->linker.registerEHFrames();
    *frames = loader->frames;
  });
}

void lc_loader_functions(const LcLoader *loader, LcSink list) {
  for (const SymbolRef &symbol : loader->file->symbols()) {
    auto type = expectedToOptional(symbol.getType());
    auto name = expectedToOptional(symbol.getName());
    auto offset = expectedToOptional(symbol.getValue());
    auto section = expectedToOptional(symbol.getSection());
    if (!loader->file->isELF() || !type || *type != SymbolRef::ST_Function || !name || !offset ||
        !section || *section == loader->file->section_end())
      continue;
    uint64_t base = loader->placed->getSectionLoadAddress(**section);
    LcLoadedFunction function{borrow(*name), base + *offset, object::ELFSymbolRef(symbol).getSize()};
    if (base)
      put(list, StringRef(reinterpret_cast<const char *>(&function), sizeof function));
  }
}

void lc_debugger_add(const LcLoader *loader, uint64_t key) {
  JITEventListener::createGDBRegistrationListener()->notifyObjectLoaded(key, *loader->file,
                                                                        *loader->placed);
}

void lc_debugger_remove(uint64_t key) {
  JITEventListener::createGDBRegistrationListener()->notifyFreeingObject(key);
}

void lc_loader_dispose(LcLoader *loader) { delete loader; }

void lc_frames_register(LcStr frames, bool add) {
  auto *start = reinterpret_cast<uint8_t *>(const_cast<char *>(frames.data));
  if (add)
    RTDyldMemoryManager::registerEHFramesInProcess(start, frames.len);
  else
    RTDyldMemoryManager::deregisterEHFramesInProcess(start, frames.len);
}
