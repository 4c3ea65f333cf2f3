#pragma once

#include "checks/evaluate/machine/Machine.h"

#include <map>

namespace indexlint::evaluate {

/// The sizes of one or more tensors. Of a tensor from out of sight not even their number is known,
/// so symbols stand in for what the code asks, until `Shapes::settle` ties them together.
struct Shape {
  /// All of them, if the code in sight has listed them.
  std::optional<std::vector<Expr>> sizes;
  Expr rank;
  Expr count;
  llvm::StringRef name = {};
  SymbolKind kind = SymbolKind::Parameter;
  uint16_t loopDepth = 0;
  /// Those that have been asked for, by axis. The last is -1.
  std::map<Int, Expr> axes = {};
  /// The product of the others.
  std::optional<Expr> furtherAxes = std::nullopt;
  /// Where its list of sizes seems to lie.
  std::optional<ObjectId> list = std::nullopt;
};

/// Owns the shapes.
class Shapes : MachinePart {
public:
  using Replacements = llvm::DenseMap<Expr, Expr>;

  explicit Shapes(Machine &machine) : MachinePart(machine) {}

  Shape &open(llvm::StringRef name, SymbolKind kind, uint16_t loopDepth);
  Shape &listed(std::vector<Expr> sizes);
  /// An unknown that belongs to a tensor of this shape, such as `x.dim()` for "dim()".
  Expr attribute(const Shape &shape, const llvm::Twine &method, ScalarType type, Interval range);
  Expr size(Shape &shape, Expr axis);
  /// Nothing unless the path so far fixes the rank.
  std::optional<std::vector<Expr>> sizesOf(Shape &shape);
  /// The product of the sizes after an axis.
  std::optional<Expr> countAfter(Shape &shape, Int axis);
  Expr areEqual(Shape &first, Shape &second);

  Expr listOf(Shape &shape);
  /// Null if the list is not a shape's own.
  Shape *ownerOf(Expr list);
  /// Null if its length is not known.
  Shape *fromList(Expr first, Expr count);

  bool isEmpty() const { return shapes.empty(); }
  /// Adds what the symbols stand for where the facts hold.
  void settle(llvm::ArrayRef<Expr> facts, Replacements &known);
  /// Under what `settle` found.
  void describe(Shape &shape, Buffer &buffer);

private:
  struct Match {
    Expr holds;
    Shape *first;
    Shape *second;
  };

  Expr size(Shape &shape, Int axis);
  /// For an axis from the end, which at some of these ranks is one from the
  /// front. Gives what it adds to the count.
  Expr tieToFront(Shape &shape, Int back, llvm::ArrayRef<Int> ranks, Replacements &known);
  void tieAxes(Shape &shape, llvm::ArrayRef<Expr> facts, Replacements &known);

  std::deque<Shape> shapes;
  std::vector<Match> matches;
};

/// In 64 bits, and without factors of 1.
Expr product(Expr first, Expr second);

/// The constant that the conditions give a symbol, if any.
std::optional<Int> pinnedValue(llvm::ArrayRef<Expr> conditions, Expr symbol);

} // namespace indexlint::evaluate
