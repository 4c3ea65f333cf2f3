#include "checks/model/print/PrintLaunch.h"

#include "checks/model/print/ExprPrinter.h"
#include "checks/model/print/Names.h"
#include "checks/model/result/Place.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint {

void printLaunchHeading(const Launch &launch, llvm::ArrayRef<std::string> files,
                        llvm::raw_ostream &out) {
  const char *kind = launch.is(LaunchKind::Assumed) ? "assumed launch of " : "launch of ";
  if (launch.is(LaunchKind::Cut))
    kind = "cut launch of ";
  out << (launch.is(LaunchKind::Copy) ? "copy in " : kind) << launch.kernel->name << " at "
      << describe(placeOf(launch.range, files));
  for (const SourceRange call : llvm::reverse(launch.calls))
    out << ", from " << describe(placeOf(call, files));
  out << '\n';
}

void printLaunch(const Launch &launch, llvm::ArrayRef<std::string> files, llvm::raw_ostream &out) {
  ExprPrinter spell(out);
  const auto line = [&](const std::string &text) { out << "  " << text << '\n'; };
  const auto shape = [&](const Dim3 &extents) {
    std::string text = spell(extents[0]);
    for (const Expr extent : llvm::drop_begin(extents.axes))
      text += ", " + spell(extent);
    return text;
  };
  const auto when = [&](llvm::ArrayRef<Expr> path) {
    return path.empty() ? "" : " if " + spell(path);
  };

  printLaunchHeading(launch, files, out);
  line("grid " + shape(launch.grid));
  line("block " + shape(launch.block));
  if (launch.cluster)
    line("cluster " + shape(*launch.cluster));
  for (const Expr fact : launch.facts)
    line("given " + spell(fact));
  for (const auto &[id, buffer] : launch.buffers)
    line("buffer" + std::to_string(id) + " '" + buffer.name + "' in " + nameOf(buffer.space).str() +
         " memory, " + (buffer.bytes ? spell(*buffer.bytes) + " bytes" : "size unknown"));
  for (const Argument &argument : launch.arguments)
    for (const auto &[offset, member] : argument.contents)
      line("argument " + argument.name +
           (argument.contents.size() > 1 ? "+" + std::to_string(offset) : "") + " = " +
           spell(member.value));

  llvm::ArrayRef<Barrier> barriers = launch.barriers;
  for (size_t position = 0; position <= launch.accesses.size(); ++position) {
    for (; !barriers.empty() && barriers.front().position == position; barriers.consume_front())
      line("line " + std::to_string(barriers.front().range.line) + ": " +
           nameOf(barriers.front().scope).str() + " barrier" + when(barriers.front().path));
    if (position == launch.accesses.size())
      break;
    constexpr std::array kVerbs{"read", "write", "update"};
    const Access &access = launch.accesses[position];
    std::string text = "line " + std::to_string(access.range.line) + ": " +
                       kVerbs[static_cast<size_t>(access.kind)] + " " +
                       std::to_string(access.width) + " bytes of buffer" +
                       std::to_string(access.buffer) + " at " + spell(access.offset);
    if (!access.phase[Scope::Block].isConstant(0))
      text += " in phase " + spell(access.phase[Scope::Block]);
    line(text + when(access.path));
  }
  for (const BlindSpot &spot : launch.blindSpots)
    line("line " + std::to_string(spot.range.line) + ": blind spot, " + causeOf(spot.cause).str() +
         when(spot.path));
  if (launch.runsUnseenCode)
    line("runs code that is not followed");
  if (launch.isTruncated)
    line("cut short by the limit on work");
}

} // namespace indexlint
