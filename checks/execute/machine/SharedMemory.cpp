// Each block that has begun has its own copy of every shared variable.

#include "checks/execute/machine/Machine.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::execute {
namespace {

/// An address within shared memory holds its variable's number, plus one, above these bits.
constexpr unsigned kWindowBits = 20;
constexpr uint64_t kMiddleOfWindow = uint64_t{1} << (kWindowBits - 1);

} // namespace

RegionId Machine::sharedIn(Block &block, size_t variable) {
  block.shared.resize(sharedVariables.size());
  if (block.shared[variable] == 0) {

    block.shared[variable] = memory.add(sharedVariables[variable], kUnsetByte);
  }
  return block.shared[variable];
}

Word Machine::sharedVariable(uint32_t number, const Global &variable) {
  if (grid == nullptr)
    return kUnknownWord;
  auto *known = llvm::find_if(sharedVariables, [&](const Allocation &each) {
    if (each.global == nullptr)
      return variable.isDynamicShared;
    return each.global == &variable || (variable.isExported && !variable.linkName.empty() &&
                                        each.global->linkName == variable.linkName);
  });
  if (known == sharedVariables.end()) {
    known = &sharedVariables.emplace_back(allocationOf(variable));
    known->isWatched = !watcher;
  } else if (known->name.empty()) {
    known->name = variable.variable.name;
  }
  boundShared.push_back(number);
  globals[number] = sharedIn(*current, known - sharedVariables.begin());
  return {addressOf(globals[number])};
}

void Machine::turnTo(Block *block) {
  if (std::exchange(current, block) == block)
    return;
  for (const uint32_t number : boundShared)
    globals[number] = 0;
  boundShared.clear();
}

std::optional<size_t> Machine::sharedVariableAt(Word pointer) const {
  if (grid == nullptr || !pointer.isKnown() || regionOf(pointer.bits) == kNullRegion)
    return std::nullopt;
  const auto found = llvm::find(current->shared, regionOf(pointer.bits));
  return found != current->shared.end() ? std::optional(found - current->shared.begin())
                                        : std::nullopt;
}

Word Machine::inOtherBlock(Word pointer, Word rank) {
  const std::optional<size_t> variable = sharedVariableAt(pointer);
  if (!variable || !rank.isKnown() || rank.bits >= current->cluster->blocks.size()) {
    memory.markStray(pointer.bits);
    return kUnknownWord;
  }
  return {addressOf(sharedIn(current->cluster->blocks[rank.bits], *variable)) +
              offsetOf(pointer.bits),
          pointer.marks | rank.marks};
}

Word Machine::convertShared(Word word, ScalarType to) {
  if (to.isPointer()) {
    const uint64_t variable = (word.bits >> kWindowBits) - 1;
    if (grid == nullptr || !word.isKnown() || variable >= sharedVariables.size())
      return convertWord(word, kUInt64, to);
    return {addressOf(sharedIn(*current, variable)) + (word.bits % (2 * kMiddleOfWindow)) -
                kMiddleOfWindow,
            word.marks};
  }
  memory.markStray(word.bits);
  const std::optional<size_t> variable = sharedVariableAt(word);
  const uint64_t place = kMiddleOfWindow + offsetOf(word.bits);
  return variable && place < 2 * kMiddleOfWindow
             ? Word{((*variable + 1) << kWindowBits) + place, word.marks}
             : kUnknownWord;
}

} // namespace indexlint::execute
