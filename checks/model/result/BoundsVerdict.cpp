#include "checks/model/result/BoundsVerdict.h"

namespace indexlint {

llvm::StringRef causeOf(BoundsVerdict verdict) {
  switch (verdict) {
  case BoundsVerdict::UnknownSize:
    return "no allocation in sight";
  case BoundsVerdict::OpaqueIndex:
    return "index is read from memory or not modelled";
  case BoundsVerdict::OpaqueSize:
    return "size of the buffer or launch is not modelled";
  case BoundsVerdict::OpaqueCondition:
    return "depends on a condition that is not modelled";
  case BoundsVerdict::DependsOnParameters:
    return "depends on what the caller passes";
  case BoundsVerdict::OutOfWork:
    return "limit on work";
  case BoundsVerdict::TooHard:
    return "no proof and no witness";
  case BoundsVerdict::LaunchFails:
    return "the launch itself is wrong";
  case BoundsVerdict::Proved:
  case BoundsVerdict::Refuted:
    break;
  }
  return "";
}

} // namespace indexlint
