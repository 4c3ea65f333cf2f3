#pragma once

#include "checks/model/result/Replay.h"

#include "llvm/ADT/AddressRanges.h"
#include "llvm/ADT/ArrayRef.h"

namespace indexlint::runtime {

/// The bytes whose values a list of scalars gives.
class Coverage {
public:
  explicit Coverage(llvm::ArrayRef<Replay::Scalar> scalars) {
    for (const Replay::Scalar &scalar : scalars)
      if (scalar.offset + scalar.bytes > scalar.offset)
        ranges.insert({scalar.offset, scalar.offset + scalar.bytes});
  }

  bool covers(uint64_t offset, uint64_t bytes) const {
    return offset + bytes > offset && ranges.contains({offset, offset + bytes});
  }

private:
  llvm::AddressRanges ranges;
};

inline bool isWellFormed(const Replay::Scalar &scalar, uint64_t objectBytes, size_t bufferCount) {
  const bool isPointer = scalar.bytes == sizeof scalar.bits && scalar.buffer < bufferCount;
  return scalar.bytes != 0 && scalar.bytes <= sizeof scalar.bits && scalar.offset < objectBytes &&
         scalar.bytes <= objectBytes - scalar.offset && (!scalar.buffer || isPointer);
}

} // namespace indexlint::runtime
