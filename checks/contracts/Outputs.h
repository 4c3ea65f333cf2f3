#pragma once

#include "checks/contracts/SampleRun.h"
#include "checks/model/symbolic/Entry.h"

namespace indexlint::contracts {

/// Gathers what one call of the changed code writes, to hold it against what the old code wrote.
class Outputs {
public:
  /// The first byte that the old call wrote and this one does not.
  struct Loss {
    const Footprint *old = nullptr;
    int64_t offset = 0;
    /// Whether a copy or a memset wrote it.
    bool wasSet = false;
    /// One that writes other parts of the buffer, if any does.
    const Launch *launch = nullptr;
    const Access *write = nullptr;
  };

  Outputs(const Entry &entry, const EntrySamples &before, const Sample &sample);

  /// What the old call did to the buffer; null if nothing, or if its elements were of another size.
  const Footprint *footprintOf(const Launch &launch, BufferId buffer) const;

  void add(const Launch &launch, SampleRun &trial, const Access &access);
  /// For a copy or a memset, with its bytes if they are known.
  void add(const Launch &copy, std::optional<ByteRange> bytes);
  /// Sets `inDoubt` for a loss that writes out of sight may make up for.
  std::optional<Loss> findLoss();

  /// Whether code may write the callers' buffers without being added here.
  bool hasUnseenWrites;
  /// The launches that write such a buffer.
  std::optional<std::set<SourceRange>> inDoubt;

private:
  struct Ranges {
    std::vector<ByteRange> ranges;
    bool isListed = true;
  };
  struct Written {
    Ranges atAll;
    /// Without regard to what was there.
    Ranges anew;
    const Launch *launch = nullptr;
    const Access *write = nullptr;
  };

  const Footprint *predecessorOf(const Launch &launch, BufferId buffer) const;
  /// Null for a buffer that the old call did not touch.
  Written *noteUse(const Launch &launch, BufferId buffer, bool isWrite);

  const Entry &entry;
  const EntrySamples &before;
  const Sample &sample;
  /// For each buffer that is touched, by its position among the old ones.
  std::map<uint32_t, Written> written;
  std::set<uint32_t> retypedBuffers;
};

} // namespace indexlint::contracts
