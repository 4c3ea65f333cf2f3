#pragma once

#include "checks/model/program/Interval.h"

#include <cstdint>

namespace indexlint {

struct ScalarType {
  enum class Kind : uint8_t {
    Void,
    Bool,
    Signed,
    Unsigned,
    Exact, ///< A mathematical integer: byte offsets and the rules' own arithmetic never wrap.
    Float,
    Pointer,
  };

  Kind kind = Kind::Void;
  uint8_t bits = 0;

  bool isVoid() const { return kind == Kind::Void; }
  bool isBool() const { return kind == Kind::Bool; }
  bool isSigned() const { return kind == Kind::Signed; }
  bool isUnsigned() const { return kind == Kind::Unsigned; }
  bool isFloat() const { return kind == Kind::Float; }
  bool isPointer() const { return kind == Kind::Pointer; }
  bool isInteger() const { return isBool() || isSigned() || isUnsigned() || kind == Kind::Exact; }
  unsigned bytes() const { return bits / 8U; }

  Interval range() const {
    switch (kind) {
    case Kind::Bool:
      return Interval::boolean();
    case Kind::Signed:
      return {-powerOfTwo(bits - 1U), powerOfTwo(bits - 1U) - 1};
    case Kind::Unsigned:
      return {0, powerOfTwo(bits) - 1};
    default:
      return {};
    }
  }

  bool operator==(const ScalarType &) const = default;
};

inline constexpr ScalarType kVoid{};
inline constexpr ScalarType kBool{ScalarType::Kind::Bool, 8};
inline constexpr ScalarType kInt32{ScalarType::Kind::Signed, 32};
inline constexpr ScalarType kInt64{ScalarType::Kind::Signed, 64};
inline constexpr ScalarType kUInt32{ScalarType::Kind::Unsigned, 32};
inline constexpr ScalarType kUInt64{ScalarType::Kind::Unsigned, 64};
inline constexpr ScalarType kExact{ScalarType::Kind::Exact, 64};
inline constexpr ScalarType kDouble{ScalarType::Kind::Float, 64};
inline constexpr ScalarType kPointer{ScalarType::Kind::Pointer, 64};

} // namespace indexlint
