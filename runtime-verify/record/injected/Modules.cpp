#include "runtime-verify/record/injected/Modules.h"

#include <cstring>

#include <elf.h>

namespace indexlint::record {
namespace {

/// Zeros where the bytes end too soon.
template <typename Entry> Entry entryOf(llvm::StringRef table, uint64_t index) {
  Entry entry{};
  if (const llvm::StringRef bytes = table.substr(index * sizeof entry, sizeof entry);
      bytes.size() == sizeof entry)
    std::memcpy(&entry, bytes.data(), sizeof entry);
  return entry;
}

} // namespace

void Modules::add(llvm::StringRef image) {
  if (!image.starts_with(ELFMAG))
    return;
  const auto header = entryOf<Elf64_Ehdr>(image, 0);
  const auto sectionAt = [&](uint64_t index) {
    return entryOf<Elf64_Shdr>(image.substr(header.e_shoff), index);
  };
  const auto variables = std::make_shared<std::vector<std::string>>();
  for (uint64_t index = 0; index < header.e_shnum; ++index) {
    const Elf64_Shdr section = sectionAt(index);
    if (section.sh_type != SHT_SYMTAB)
      continue;
    const llvm::StringRef symbols = image.substr(section.sh_offset, section.sh_size);
    const llvm::StringRef names = image.substr(sectionAt(section.sh_link).sh_offset);
    for (uint64_t at = 0; at < symbols.size() / sizeof(Elf64_Sym); ++at) {
      const auto symbol = entryOf<Elf64_Sym>(symbols, at);
      const llvm::StringRef name = names.substr(symbol.st_name).split('\0').first;
      if (ELF64_ST_TYPE(symbol.st_info) == STT_FUNC)
        variablesByKernel[name] = variables;
      else if (symbol.st_size != 0 && name.find_first_of("$.") == llvm::StringRef::npos)
        variables->push_back(name.str());
    }
  }
}

std::vector<std::string> Modules::variablesBeside(llvm::StringRef kernel) const {
  const auto known = variablesByKernel.lookup(kernel);
  return known ? *known : std::vector<std::string>();
}

} // namespace indexlint::record
