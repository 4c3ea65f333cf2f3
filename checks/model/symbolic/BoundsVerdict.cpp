#include "checks/model/symbolic/BoundsVerdict.h"

namespace indexlint {

llvm::StringRef causeOf(BoundsVerdict verdict) {
  switch (verdict) {
  case BoundsVerdict::OrdinarySizesOnly:
    return "shown only for sizes from 1 to 65,535";
  case BoundsVerdict::CounterMayWrap:
    return "a loop's counter may wrap";
  case BoundsVerdict::NotEveryWay:
    return "its launch is not analysed whole";
  case BoundsVerdict::WitnessFailed:
    return "its witness did not hold when it was run";
  case BoundsVerdict::InvalidPointer:
    return "the pointer may be null, freed or the host's";
  case BoundsVerdict::LibraryCode:
    return "made by a library's code";
  case BoundsVerdict::AbsentCode:
    return "made by code that is not declared or has errors";
  case BoundsVerdict::InlinePtx:
    return "made by inline PTX";
  case BoundsVerdict::UnfollowedCall:
    return "made in a call that is not followed";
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
    return "proved";
  case BoundsVerdict::Refuted:
    break;
  }
  return "refuted";
}

} // namespace indexlint
