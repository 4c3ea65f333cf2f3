#include "checks/picture/map/MapAccess.h"

#include "checks/analyses/inspection/Wording.h"
#include "checks/analyses/speed/Warps.h"
#include "checks/picture/draw/Extent.h"
#include "checks/picture/map/Spelling.h"
#include "checks/sweep/Sweep.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <set>

namespace indexlint::picture {
namespace {

constexpr int64_t kWorkPerAccess = 30'000'000;
constexpr int64_t kWorkPerThread = 1'000'000;
constexpr size_t kMostConditions = 4;

/// From the lowest to the highest offset at which some threads make an access.
struct Span {
  std::optional<sweep::Touch> low;
  std::optional<sweep::Touch> high;
  bool isOpen = false;
  /// Where the uncertain ones may be.
  Interval doubtful{kInfinity, -kInfinity};
  bool hasOverflowed = false;
};

/// A path has each loop's test twice: as it is at the start, and then with the loop's counter.
bool isRepeatedIn(Expr test, llvm::ArrayRef<Expr> later) {
  return test.place().isValid() && llvm::any_of(later, [&](Expr other) {
           return other.place() == test.place() && other.has(SymbolKind::Counter);
         });
}

class AccessMapper {
public:
  AccessMapper(const SizedLaunch &sized, llvm::ArrayRef<const Access *> forms)
      : sized(sized), launch(sized.launch), forms(forms), first(*forms.front()),
        width(first.width) {}

  AccessMap map(BoundsVerdict verdict, const Place &place) && {
    std::vector<std::string> verbs;
    for (const Access *form : forms) {
      if (std::string verb = analyses::verbOf(form->kind).str() + "s";
          !llvm::is_contained(verbs, verb))
        verbs.push_back(std::move(verb));
    }
    result.heading = {
        place, analyses::text("{0} {1}", llvm::join(verbs, " and "),
                              first.text.empty() ? indexedName(launch, first) : first.text.str())};
    addFormula(forms.size() / verbs.size());
    Span whole;
    whole.isOpen = true;
    if (sized.shape) {
      findSize(verdict);
      whole = spanOf(sized.shape->whole(), {}, kWorkPerAccess);
      add("covers", analyses::text("{0}; {1}", describeCover(whole), describeSize()));
      addWarp(whole);
      addEdges(whole);
    }
    add("verdict", describeVerdict(verdict, whole));
    return std::move(result);
  }

private:
  void add(llvm::StringRef label, std::string content) {
    result.entries.push_back({label.str(), std::move(content)});
  }

  void addFormula(size_t rounds) {
    Speller speller;
    add("index",
        speller.spellIndex(first) +
            (rounds > 1 ? analyses::text("  (the first of {0} unrolled rounds or calls)", rounds)
                        : ""));
    std::vector<std::string> tests;
    const std::vector<Expr> path = conjunctsOf(first.path);
    for (const auto [position, test] : llvm::enumerate(path)) {
      if (test.isConstant() || test.is(ExprKind::EveryEarlier) ||
          isRepeatedIn(test, llvm::ArrayRef(path).drop_front(position + 1)))
        continue;
      if (std::string spelled = speller.spell(test); !llvm::is_contained(tests, spelled))
        tests.push_back(std::move(spelled));
    }
    for (const auto [position, test] : llvm::enumerate(tests)) {
      if (position < kMostConditions)
        add(position == 0 ? "if" : "and", test);
    }
    if (tests.size() > kMostConditions)
      add("and", analyses::counted(tests.size() - kMostConditions, "more test"));
    std::vector<std::string> glossary = speller.glossary(sized.sizes);
    if (speller.hasNamedIterations())
      glossary.emplace_back("a loop's iteration counts from 0");
    if (!glossary.empty())
      add("where", llvm::join(glossary, ", "));
  }

  void findSize(BoundsVerdict verdict) {
    const std::optional<Expr> allocated = launch.bufferOf(first).bytes;
    if (allocated) {
      bytes = sized.sizes.valueOf(*allocated);
    } else if (verdict == BoundsVerdict::Refuted) {
      bytes = bytesBeforeRounding(launch, sized.solver, sized.sizes, *sized.shape, first);
      isInferred = bytes.has_value();
    }
  }

  Span spanOf(const sweep::ThreadBox &threads, Interval window, int64_t workLeft) const {
    Span span;
    for (const Access *form : forms) {
      sweep::Sweep sweep(launch, sized.sizes, threads, form->offset, form->path, workLeft);
      const sweep::Extreme low = sweep.lowest(window);
      const sweep::Extreme high = sweep.highest(window);
      if (low.touch && (!span.low || low.touch->offset < span.low->offset))
        span.low = low.touch;
      if (high.touch && (!span.high || high.touch->offset > span.high->offset))
        span.high = high.touch;
      span.isOpen |= low.isOpen || high.isOpen;
      span.doubtful = hull(span.doubtful, low.doubtful.value_or(span.doubtful));
      span.hasOverflowed |= sweep.hasOverflowed();
    }
    if (span.low.has_value() != span.high.has_value())
      span.low = span.high = span.low ? span.low : span.high;
    return span;
  }

  bool isOutside(const Span &span) const {
    return span.low && ((bytes && span.high->offset + width > *bytes) ||
                        (launch.bufferOf(first).bytes && span.low->offset < 0));
  }

  std::string describeElements(const Span &span) const {
    const Int low = floorDivide(span.low->offset, width);
    const Int high = floorDivide(span.high->offset, width);
    return (low == high ? toString(low) : analyses::text("{0} to {1}", low, high)) +
           (span.isOpen ? ", and others that are unknown" : "");
  }

  std::string describeCover(const Span &span) const {
    if (span.low)
      return describeElements(span);
    if (span.isOpen && !first.offset.has(SymbolKind::Opaque) &&
        span.doubtful.hi - span.doubtful.lo < sweep::kLargestDrawnNumber)
      return analyses::text("an unknown part of {0} to {1}", floorDivide(span.doubtful.lo, width),
                            floorDivide(span.doubtful.hi, width));
    return span.isOpen ? "unknown elements" : "nothing, since no thread gets here";
  }

  std::string describeSize() const {
    const std::string name = indexedName(launch, first);
    if (!bytes)
      return analyses::text("the size of '{0}' is unknown", name);
    return analyses::text(
        "'{0}' {1} {2} of {3}", name, isInferred ? "is inferred from the grid to hold" : "holds",
        analyses::counted(*bytes / width, "element"), analyses::counted(width, "byte"));
  }

  std::string describeVerdict(BoundsVerdict verdict, const Span &whole) const {
    if (isOutside(whole))
      return isInferred ? "past the inferred size" : "out of bounds at these sizes";
    if (whole.hasOverflowed)
      return "the index overflows at these sizes";
    if (verdict == BoundsVerdict::Proved)
      return "proved in bounds for all ordinary sizes";
    const std::string here =
        bytes && !whole.isOpen && !isInferred ? "in bounds at these sizes; " : "";
    if (verdict == BoundsVerdict::Refuted)
      return here + (whole.isOpen ? "out of bounds at some sizes" : "out of bounds at other sizes");
    return analyses::text("{0}undecided{1}: {2}", here, here.empty() ? "" : " for others",
                          causeOf(verdict));
  }

  void addWarp(const Span &whole) {
    const MemorySpace space = launch.bufferOf(first).space;
    if (!whole.low || !analyses::isOneInstruction(first))
      return;
    const std::optional<analyses::Lanes> lanes =
        analyses::lanesAt(launch, sized.sizes, first.offset, first.path);
    if (lanes && space == MemorySpace::Global) {
      add("warp 0", "touches " + analyses::counted(analyses::sectorsOf(*lanes, width), "sector"));
    } else if (lanes && space == MemorySpace::Shared) {
      const analyses::BankLoad load = analyses::bankLoadOf(*lanes, width);
      // Lanes that share a wide element may be served together.
      add("warp 0",
          analyses::text("takes {0}{1}, with {2} bank conflicts",
                         width > analyses::kBankBytes ? "at most " : "",
                         analyses::counted(load.wavefronts, "turn"),
                         load.degree == 1 ? "no" : analyses::text("{0}-way", load.degree)));
    }
  }

  void addEdges(const Span &whole) {
    if (!whole.low)
      return;
    const sweep::LaunchShape &shape = *sized.shape;
    const auto last = static_cast<int64_t>(shape.whole().volume() - 1);
    const int64_t perBlock = shape.numberStep(kAxes);
    std::set<int64_t> threads{0, 1, perBlock - 1, perBlock, last};
    if (shape.block[1] > 1)
      threads.insert(shape.block[0]);
    const auto addThread = [&](const std::optional<sweep::Touch> &touch, int64_t after) {
      if (touch)
        threads.insert(shape.numberOf(touch->thread) + after);
    };
    addThread(whole.low, 0);
    addThread(whole.high, 0);
    addThread(whole.high, 1);
    if (bytes && isOutside(whole)) {
      const Span inside = spanOf(shape.whole(), {0, *bytes - width}, kWorkPerAccess);
      addThread(inside.low, 0);
      addThread(inside.high, 0);
      addThread(spanOf(shape.whole(), {*bytes - width + 1, kInfinity}, kWorkPerAccess).low, 0);
    }
    for (const int64_t number : threads) {
      if (number > last)
        break;
      const ThreadId thread = shape.threadAt(number);
      const Span own = spanOf(sweep::ThreadBox::of(thread), {}, kWorkPerThread);
      std::string elements = own.isOpen ? "unknown" : "none";
      if (own.low)
        elements = describeElements(own) + (isOutside(own) ? "  outside" : "");
      result.edges.push_back(
          {analyses::describe(thread, {shape.grid, shape.block, {}, {}}), std::move(elements)});
    }
  }

  const SizedLaunch &sized;
  const Launch &launch;
  llvm::ArrayRef<const Access *> forms;
  const Access &first;
  Int width;
  std::optional<Int> bytes;
  bool isInferred = false;
  AccessMap result;
};

} // namespace

AccessMap mapAccess(const SizedLaunch &sized, llvm::ArrayRef<const Access *> forms,
                    BoundsVerdict verdict, const Place &place) {
  return AccessMapper(sized, forms).map(verdict, place);
}

} // namespace indexlint::picture
