#pragma once

#include <cstdint>

namespace indexlint {

/// Something that a witness had to assume. `Triage.cpp` says what each means, and what it costs.
enum class Doubt : uint8_t {
  ChosenInput,
  ChosenParameter,
  UnreadSize,
  TypicalDevice,
  InferredExtent,
  GuessedIntent,
  ExtremeSize,
  HostBranch,
  NotExecuted,
  ParseError,
  UnreachedCode,
  UnseenCaller,
  UnmodelledValue,
  LikelyPadding,
  AssumedCalls,
  NoFurtherAxes,
  ChosenData,
  StaleMatters,
  ResultMatters,
  OldCall,
  RequestedBlock,
  AssumedTypes,
  AssumedNumbers,
  EmptyInput,
  OneTicketEach,
};

class Doubts {
public:
  constexpr Doubts() = default;
  constexpr Doubts(Doubt doubt) : bits(1U << static_cast<unsigned>(doubt)) {}

  constexpr bool isEmpty() const { return bits == 0; }
  constexpr bool has(Doubt doubt) const { return (bits & Doubts(doubt).bits) != 0; }
  constexpr Doubts with(Doubts more) const { return Doubts(bits | more.bits); }
  constexpr Doubts without(Doubts fewer) const { return Doubts(bits & ~fewer.bits); }
  constexpr Doubts &operator|=(Doubts more) { return *this = with(more); }

private:
  constexpr explicit Doubts(uint32_t bits) : bits(bits) {}

  uint32_t bits = 0;
};

} // namespace indexlint
