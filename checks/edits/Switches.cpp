#include "checks/edits/Switches.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::edits {
namespace {

constexpr llvm::StringLiteral kPrefix = "is fixed by ";

Node testBefore(Node test, EditMark::Kind kind) {
  const bool isStrict = static_cast<Operator>(test.detail) == Operator::Less;
  if (kind == EditMark::Kind::Guard)
    return {Op::Constant, 0, kBool, isStrict ? 1 : 0, {}, {}, {}};
  test.detail = static_cast<uint8_t>(isStrict ? Operator::LessEqual : Operator::Less);
  return test;
}

} // namespace

void addSwitches(Program &program, llvm::ArrayRef<EditMark> marks) {
  for (Function &function : program.functions) {
    std::vector<Node> &nodes = function.nodes;
    for (size_t id = 0, count = nodes.size(); id < count; ++id) {
      const auto op = static_cast<Operator>(nodes[id].detail);
      if (nodes[id].op != Op::Binary || (op != Operator::Less && op != Operator::LessEqual))
        continue;
      const Place place = placeOf(nodes[id].range, program.files);
      const EditMark *mark = llvm::find_if(
          marks, [&](const EditMark &each) { return each.isOfTest() && each.covers(place); });
      if (mark == marks.end())
        continue;
      const auto first = static_cast<NodeId>(nodes.size());
      const Node test =
          std::exchange(nodes[id], {Op::If, 0, kBool, 0, {}, {}, {first, first + 1, first + 2}});
      nodes.push_back({Op::Unknown, 0, kBool, 0, {}, (kPrefix + llvm::Twine(mark->fix)).str(), {}});
      llvm::append_values(nodes, test, testBefore(test, mark->kind));
    }
  }
}

std::optional<uint32_t> fixSwitchedBy(Expr value) {
  llvm::StringRef name = value.is(SymbolKind::Opaque) ? value.name() : "";
  uint32_t fix = 0;
  return name.consume_front(kPrefix) && !name.getAsInteger(10, fix) ? std::optional(fix)
                                                                    : std::nullopt;
}

} // namespace indexlint::edits
