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
    if (llvm::StringRef name =
            image.substr(sectionAt(header.e_shstrndx).sh_offset + section.sh_name)
                .split('\0')
                .first;
        name.consume_front(".nv.info."))
      readAttributes(name, image.substr(section.sh_offset, section.sh_size));
    if (section.sh_type != SHT_SYMTAB)
      continue;
    const llvm::StringRef symbols = image.substr(section.sh_offset, section.sh_size);
    const llvm::StringRef names = image.substr(sectionAt(section.sh_link).sh_offset);
    for (uint64_t at = 0; at < symbols.size() / sizeof(Elf64_Sym); ++at) {
      const auto symbol = entryOf<Elf64_Sym>(symbols, at);
      const llvm::StringRef name = names.substr(symbol.st_name).split('\0').first;
      if (ELF64_ST_TYPE(symbol.st_info) == STT_FUNC)
        variablesByKernel[name].push_back(variables);
      else if (symbol.st_size != 0 && name.find_first_of("$.") == llvm::StringRef::npos)
        variables->push_back(name.str());
    }
  }
}

void Modules::readAttributes(llvm::StringRef kernel, llvm::StringRef attributes) {
  struct Head {
    uint8_t format;
    uint8_t attribute;
    /// In the format with a body, the size of that.
    uint16_t value;
  };
  constexpr uint8_t kWithBody = 4;
  // PTX's .reqntid and .blocksareclusters.
  constexpr uint8_t kRequiredBlock = 0x10;
  constexpr uint8_t kBlocksAreClusters = 0x5b;
  Block block{};
  bool countsClusters = false;
  while (!attributes.empty()) {
    const auto head = entryOf<Head>(attributes, 0);
    attributes = attributes.substr(sizeof head);
    if (head.attribute == kRequiredBlock)
      block = entryOf<Block>(attributes, 0);
    countsClusters |= head.attribute == kBlocksAreClusters;
    attributes = attributes.substr(head.format == kWithBody ? head.value : 0);
  }
  if (countsClusters && block[0] != 0)
    blocks[kernel].insert(block);
}

std::vector<std::string> Modules::variablesBeside(llvm::StringRef kernel) const {
  std::set<std::string> names;
  for (const auto &variables : variablesByKernel.lookup(kernel))
    names.insert(variables->begin(), variables->end());
  return {names.begin(), names.end()};
}

} // namespace indexlint::record
