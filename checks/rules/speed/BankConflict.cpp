#include "checks/analyses/speed/SlowAccesses.h"
#include "checks/model/symbolic/ExprPool.h"
#include "checks/rules/Rules.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace indexlint::rules {
namespace {

constexpr Int kShortestPaddedRow = 8;
constexpr Int kFewestContestedWords = 8;
constexpr Int kMostPadding = 16;

/// A pair of lanes that meet, as where two padded rows lie end to end, is not worth a change.
bool isWorthNoting(const analyses::BankLoad &load) {
  return load.contestedWords >= std::max(kFewestContestedWords, load.words / 2);
}

/// Whether the neighbours fill each lane's aligned vector, which the compiler then moves at once.
bool fillsVector(const analyses::WarpSample &sample, Int bytes) {
  return llvm::all_of(sample.lanes, [&](const std::optional<Int> &offset) {
    return !offset || llvm::all_of(llvm::seq(static_cast<int>(bytes)), [&](int byte) {
      const Int wanted = byte - (*offset & (bytes - 1));
      return llvm::any_of(sample.neighbours, [&](const auto &part) {
        return part.first <= wanted && wanted < part.first + part.second;
      });
    });
  });
}

Int slownessOf(const analyses::WarpSample &sample) {
  const analyses::BankLoad load = analyses::bankLoadOf(sample.lanes, sample.access->width);
  for (Int bytes = kWidestCommonAccess; bytes > sample.access->width; bytes /= 2) {
    analyses::Lanes vectors = sample.lanes;
    for (std::optional<Int> &offset : vectors)
      offset = offset ? std::optional(*offset & -bytes) : std::nullopt;
    if (fillsVector(sample, bytes) && !isWorthNoting(analyses::bankLoadOf(vectors, bytes)))
      return 1;
  }
  return isWorthNoting(load) ? load.degree : 1;
}

/// Tries longer rows for each product of a thread's row with a constant.
std::optional<std::string> findPadding(const Launch &launch, const analyses::WarpSample &sample) {
  const Access &access = *sample.access;
  std::optional<std::string> advice;
  walk(access.offset, [&](Expr node) {
    if (advice || !node.has(SymbolKind::ThreadIdx) || node.is(ExprKind::Symbol))
      return false;
    if (!node.is(Operator::Multiply))
      return true;
    const unsigned fixed = node.operand(0).isConstant() ? 0 : 1;
    // The evaluator's own products, as for `tile[row]`, are in bytes; the source's are in elements.
    const Int unit = node.type() == kExact ? access.width : 1;
    const Int length = node.operand(fixed).isConstant() ? node.operand(fixed).value() / unit : 0;
    // With no column beside it, as in `part[2 * step * threadIdx.x]`, the product is no row.
    const bool isRow =
        node.type() == kExact ||
        substituting({{node, constantBeside(node, 0)}})(access.offset).has(Traits::varying());
    for (Int padding = 1; isRow && length >= kShortestPaddedRow && padding <= kMostPadding;
         ++padding) {
      const Expr padded = node.operand(1 - fixed) * ((length + padding) * unit);
      const std::optional<analyses::Lanes> lanes = analyses::lanesAt(
          launch, sample.witness, substituting({{node, padded}})(access.offset), access.path);
      if (lanes && analyses::bankLoadOf(*lanes, access.width).degree == 1) {
        advice = text("pad each row of '{0}' from {1} to {2} elements",
                      analyses::bufferName(launch, access), length, length + padding);
        break;
      }
    }
    return true;
  });
  return advice;
}

} // namespace

void checkBankConflict(Inspection &inspection) {
  const Launch &launch = inspection.launch;
  for (const std::vector<analyses::WarpSample> &samples :
       analyses::findSlowAccesses(inspection, MemorySpace::Shared, slownessOf)) {
    const analyses::WarpSample &worst = samples.front();
    const Access &access = *worst.access;
    Finding &finding = analyses::reportSlowAccesses(
        inspection, samples,
        text("one warp {0}s '{1}' with {2}-way bank conflicts", analyses::verbOf(access.kind),
             analyses::bufferName(launch, access),
             analyses::bankLoadOf(worst.lanes, access.width).degree));
    const Buffer &buffer = launch.bufferOf(access);
    const std::optional<std::string> padding = findPadding(launch, worst);
    inspection.help(finding, padding && !buffer.isDynamicShared ? buffer.origin : access.range,
                    padding.value_or("let neighbouring threads use neighbouring elements"));
  }
}

} // namespace indexlint::rules
