#include "checks/execute/machine/Machine.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::execute {

Word Machine::chooseSize(ScalarType type) {
  if (!choices || choices->sizes.empty())
    return kUnknownWord;
  if (type.isPointer())
    return {
        addressOf(memory.add({.space = MemorySpace::Global, .bytes = kEndless}, kOpenArgument))};
  const int64_t size = type.isFloat() ? 1 : choices->sizes[sizesChosen++ % choices->sizes.size()];
  const Word chosen = convertWord({static_cast<uint64_t>(size)}, kInt64, type);
  return {chosen.bits, chosen.marks | kChosen};
}

Word Machine::chooseData(uint64_t address, ScalarType type) {
  if (!choices || type.isVoid() || type.bytes() > sizeof(uint64_t))
    return kUnknownWord;
  if (type.isPointer())
    return {addressOf(memory.add({.space = MemorySpace::Global, .bytes = kEndless}, kOpenData))};
  Word chosen = choices->data({regionOf(address), offsetOf(address) / type.bytes(), type});
  chosen.marks |= type.isFloat() ? kChosen : kChosen | kMadeUp;
  hasChosenData = true;
  if (grid != nullptr && chosen.isKnown())
    chosenElements.push_back({address, type, chosen});
  return chosen;
}

Word Machine::choose(uint64_t address, ScalarType type, bool isFlag) {
  const MemorySpace space = memory[regionOf(address)].space;
  const Byte byte{static_cast<uint8_t>(memory.load(address, 1).bits), kOpen};
  Word chosen = kUnknownWord;
  if (grid == nullptr && byte != kOpenData) {
    chosen = chooseSize(type);
    chosen.marks |= byte == kOpenSize ? kMadeUp : 0U;
  } else if (grid == nullptr || (space != MemorySpace::Local && space != MemorySpace::Host)) {
    // Elsewhere each thread has a copy of its own, and they would not agree.
    chosen = chooseData(address, type);
    if (isFlag && grid != nullptr && !watcher && type.isInteger() && chosen.isKnown())
      chosen.bits = chosenElements.back().value.bits = 0;
  }
  if (chosen.isKnown()) {
    memory[regionOf(address)].holdsPointers |= type.isPointer();
    memory.store(address, type.bytes(), chosen);
  }
  return chosen;
}

void Machine::chooseLeaves(Word address, const Layout &layout) {
  const Memory::Region *region = choices && address.isKnown() ? memory.find(address.bits) : nullptr;
  if (region == nullptr || layout.isGuessed || !region->holds(offsetOf(address.bits), layout.bytes))
    return;
  for (const Layout::Leaf &leaf : layout.leaves)
    if (leaf.type.bytes() <= sizeof(uint64_t) &&
        memory.load(address.bits + leaf.offset, leaf.type.bytes()).marks == kOpen)
      choose(address.bits + leaf.offset, leaf.type);
}

Word Machine::placeText(llvm::StringRef text, uint32_t marks) {
  const uint64_t address = addressOf(kTextRegion) + textBytes;
  for (const auto [at, letter] : llvm::enumerate(text))
    memory.store(address + at, 1, {static_cast<uint8_t>(letter), marks});
  memory.store(address + text.size(), 1, {0, marks});
  textBytes += text.size() + 1;
  return {address};
}

Word Machine::numberIn(Word text, ScalarType type) {
  hasReadInput = true;
  std::string digits;
  Word letter = kUnknownWord;
  const Memory::Region *region = text.isKnown() ? memory.find(text.bits) : nullptr;
  for (uint64_t at = text.bits; region != nullptr && region->holds(offsetOf(at), 1); ++at) {
    letter = memory.load(at, 1);
    if (!letter.isKnown() || letter.bits == 0)
      break;
    digits.push_back(static_cast<char>(letter.bits));
  }
  if (int64_t number = 0; letter.isKnown())
    return llvm::StringRef(digits).getAsInteger(10, number) || digits.starts_with('0')
               ? kUnknownWord
               : convertWord({static_cast<uint64_t>(number), letter.marks}, kInt64, type);
  hasOpenInput = true;
  const Word chosen = chooseSize(type);
  return {chosen.bits, chosen.marks | kMadeUp};
}

} // namespace indexlint::execute
