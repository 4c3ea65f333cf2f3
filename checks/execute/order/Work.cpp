#include "checks/execute/order/Work.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::execute {

void Footprint::add(const Span &span) {
  constexpr size_t kMostSpans = 20'000;
  if (std::vector<Span> &own = spans[static_cast<size_t>(span.kind)]; own.size() < kMostSpans)
    own.push_back(span);
}

void Footprint::sort() {
  for (auto [own, ends] : llvm::zip_equal(spans, reaches)) {
    std::ranges::stable_sort(own, {}, &Span::begin);
    for (const Span &span : own)
      ends.push_back(ends.empty() ? span.end : std::max(ends.back(), span.end));
  }
}

bool Footprint::findConflict(const Span &span, llvm::function_ref<bool(const Span &)> visit) const {
  constexpr size_t kMostTried = 16;
  for (const auto [kind, own, ends] : llvm::enumerate(spans, reaches)) {
    if (static_cast<AccessKind>(kind) == span.kind && span.kind != AccessKind::Write)
      continue;
    const size_t first = std::ranges::upper_bound(ends, span.begin) - ends.begin();
    for (const Span &each : llvm::ArrayRef(own).drop_front(first).take_front(kMostTried))
      if (each.begin < span.end && span.begin < each.end && visit(each))
        return true;
  }
  return false;
}

size_t Footprint::size() const { return spans[0].size() + spans[1].size() + spans[2].size(); }

} // namespace indexlint::execute
