#include "checks/analyses/bounds/Overflows.h"

#include "checks/analyses/bounds/Hardening.h"
#include "checks/model/symbolic/ExprPool.h"

#include "llvm/ADT/STLExtras.h"

#include <algorithm>

namespace indexlint::analyses {
namespace {

bool grows(Expr node) {
  return node.is(Operator::Add) || node.is(Operator::Multiply) || node.is(Operator::ShiftLeft) ||
         (node.is(ExprKind::Cast) && node.operand(0).type().isInteger());
}

/// Arithmetic as it was meant, as if no type had a limit. An index that is loaded from memory
/// becomes free to choose.
class Intent {
public:
  Expr operator()(Expr value) { return rewriter(value); }
  std::vector<Expr> operator()(llvm::ArrayRef<Expr> values) { return rewriter(values); }

private:
  std::optional<Expr> rewrite(Expr node) {
    ExprPool &pool = node.pool();
    if (node.is(SymbolKind::Opaque) && node.symbol().opacity == Opacity::Loaded &&
        node.type().isInteger()) {
      Symbol chosen = node.symbol();
      chosen.kind = SymbolKind::Counter;
      chosen.range.lo = 0;
      return pool.symbol(chosen, node.type());
    }
    if (node.is(ExprKind::Symbol) || !node.type().isInteger())
      return node;
    if (!grows(node) && !node.is(Operator::Subtract))
      return std::nullopt;
    const llvm::SmallVector<Expr, 3> operands = rewriter.operandsOf(node);
    return node.is(ExprKind::Cast) ? operands[0]
                                   : pool.binary(node.op(), kExact, operands[0], operands[1]);
  }

  Rewriter rewriter{[this](Expr node) { return rewrite(node); }};
};

/// Where the witness's thread should have gone, if it does get to the access and goes elsewhere.
std::optional<int64_t> intendedOffset(const Access &access, const prover::Witness &witness) {
  const std::optional<Int> lands = witness.valueOf(access.offset);
  const std::optional<Int> meant = witness.valueOf(Intent()(access.offset));
  if (!lands || !meant || lands == meant || !kInt64.range().contains(*meant) ||
      witness[access.offset.pool().allOf(access.path)] == 0)
    return std::nullopt;
  return static_cast<int64_t>(*meant);
}

} // namespace

std::vector<Expr> narrowOperationsIn(Expr index) {
  std::vector<Expr> operations;
  walk(index, [&](Expr node) {
    const bool isNarrow = node.type().isInteger() && node.type().bits == kInt32.bits;
    if (isNarrow && grows(node))
      operations.push_back(node);
    // What is masked or reduced afterwards may be a hash, which wraps on purpose.
    return grows(node) || node.is(ExprKind::Named) || node.is(Operator::Subtract) ||
           node.is(Operator::Divide) || node.is(Operator::ShiftRight);
  });
  std::ranges::sort(operations, {}, &Expr::id);
  return operations;
}

std::optional<Overflow> findOverflow(Inspection &inspection, prover::SizeRange sizes,
                                     const Access &access, Expr operation) {
  const Interval exact = operation.is(ExprKind::Cast)
                             ? operation.operand(0).range()
                             : applyExactly(operation.op(), operation.operand(0).range(),
                                            operation.operand(1).range());
  if (exact.hi <= operation.type().range().hi ||
      !inspection.mayAsk(access.range, operation.place()))
    return std::nullopt;
  // How often a loop runs is no index, and so not for a witness to choose.
  if (operation.has(SymbolKind::Counter) && llvm::any_of(conjunctsOf(access.path), [](Expr test) {
        return test.has(SymbolKind::Counter) && test.has(Traits::of(Opacity::Loaded));
      }))
    return std::nullopt;
  Intent intent;
  const Expr intended = intent(operation);
  prover::Question question{intended > operation.type().range().hi, {}};
  const bool isExtreme = sizes == prover::SizeRange::Extreme;
  prover::Prover &prover = isExtreme ? inspection.extremeProver() : inspection.prover;
  if (prover.normalForm().formula(question.claim) == prover::NormalForm::kFalse)
    return std::nullopt;
  question.conditions = intent(access.path);
  const std::optional<Expr> bytes = inspection.launch.bufferOf(access).bytes;
  // A loaded index may name any element of its buffer, which matters only if that is huge.
  if (operation.has(Traits::of(Opacity::Loaded))) {
    if (!bytes || intent(*bytes).has(SymbolKind::Opaque))
      return std::nullopt;
    question.conditions.push_back(intent(access.offset) >= intended);
  }
  if (bytes && !(intent(access.offset) + intent(*bytes)).has(SymbolKind::Opaque))
    question.conditions.push_back(intent(access.offset) + access.width <= intent(*bytes));
  if ((isExtreme || !bytes) && !intent(access.offset).has(SymbolKind::Opaque))
    question.conditions.push_back(intent(access.offset) < inspection.gpuBytes());
  const std::optional<prover::Witness> witness =
      isExtreme ? findFittingWitness(inspection, question) : prover.ask(question).witness;
  return witness ? std::optional(Overflow{*witness, (*witness)[intended]}) : std::nullopt;
}

std::optional<Overflow> findHostOverflow(Inspection &inspection, Expr operation) {
  const Expr intended = Intent()(operation);
  if (operation.is(ExprKind::Cast) || operation.has(SymbolKind::Opaque) ||
      intended.range().hi <= operation.type().range().hi || !inspection.mayAsk(operation.place()))
    return std::nullopt;
  // The launch itself may be made with the wrapped value, and its limits say nothing.
  const std::optional<prover::Witness> witness =
      inspection.prover.findWitness({intended > operation.type().range().hi, {}, false});
  return witness ? std::optional(Overflow{*witness, (*witness)[intended]}) : std::nullopt;
}

Finding &reportOverflow(Inspection &inspection, const Access &access, Expr operation,
                        const Overflow &overflow, Doubts doubts) {
  const SourceRange range = operation.place().isValid() ? operation.place() : access.range;
  llvm::StringRef noun = operation.is(Operator::Add) ? "sum" : "product";
  if (operation.is(ExprKind::Cast))
    noun = "narrowed value";
  Finding &finding = inspection.report(
      {doubts,
       range,
       text("this {0} reaches {1}, which does not fit in {2} 32-bit integer", noun,
            overflow.intended, operation.type().isSigned() ? "a signed" : "an unsigned"),
       overflow.witness,
       {operation, inspection.launch.grid.volume()},
       // A signed index turns negative; an unsigned one lands on an element of another thread.
       {operation.type().isSigned() ? Replay::Fault::OutOfBounds : Replay::Fault::None,
        {access.range},
        operation.type().isSigned() ? nullptr : &access,
        std::nullopt}});
  if (!operation.type().isSigned())
    finding.replay.intendedOffset = intendedOffset(access, overflow.witness);
  Example &example = finding.witness;
  example.threads = {inspection.thread(overflow.witness)};
  inspection.note(finding, access.range,
                  text("{0}{1} {2}s the wrong part of '{3}'", withValues(example),
                       describe(example.threads.front(), example), verbOf(access.kind),
                       bufferName(inspection.launch, access)));
  inspection.noteCalls(finding, access);
  inspection.help(finding, range,
                  operation.is(Operator::Multiply) ? "widen a factor to 64 bits before multiplying"
                                                   : "keep the index in 64 bits throughout");
  std::vector<SourceRange> narrow{range};
  for (const Expr other : narrowOperationsIn(access.offset)) {
    if (other != operation && other.is(Operator::Multiply) && other.place().isValid())
      narrow.push_back(other.place());
  }
  inspection.remedy(finding, Remedy::Kind::Widen, narrow);
  return finding;
}

} // namespace indexlint::analyses
