#include "checks/link/Closure.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

namespace indexlint::link {

std::vector<Routine> closureOf(Linker &linker, Routine root) {
  std::vector<Routine> reached{root};
  llvm::DenseSet<const Function *> seen{root.function};
  for (size_t next = 0; next < reached.size(); ++next) {
    const Routine user = reached[next];
    for (const Node &node : user->nodes) {
      std::optional<uint32_t> index;
      if (node.op == Op::Function)
        index = node.value;
      else if (node.op == Op::Global)
        index = linker.program(user.unit).globals[node.value].initialiser;
      if (index)
        if (const Routine used = linker.resolve(user.unit, *index);
            seen.insert(used.function).second)
          reached.push_back(used);
    }
  }
  return reached;
}

std::vector<std::string> helperUnitsOf(Linker &linker, Routine kernel) {
  llvm::SetVector<size_t> units;
  for (const Routine used : closureOf(linker, kernel))
    if (used.unit != kernel.unit)
      units.insert(used.unit);
  std::vector<std::string> files;
  for (const size_t unit : units)
    files.push_back(linker.outline(unit).file);
  return files;
}

std::optional<support::Digest> digestOf(Linker &linker, llvm::ArrayRef<Routine> closure) {
  support::serialization::Writer writer;
  const auto write = [&](const auto &...parts) { (writer.write(parts), ...); };
  llvm::DenseMap<const Function *, size_t> functions;
  for (const Routine routine : closure)
    functions.try_emplace(routine.function, functions.size());
  llvm::DenseMap<const Global *, size_t> globals;
  for (const Routine routine : closure) {
    const Program &program = linker.program(routine.unit);
    const auto writeLayout = [&](size_t index) {
      write(program.layouts[index].bytes, program.layouts[index].alignment);
      for (const Layout::Leaf &leaf : program.layouts[index].leaves)
        write(leaf.offset, leaf.type);
    };
    if (routine->definition == Definition::Broken)
      return std::nullopt;
    write(routine->definition == Definition::Here ? "" : routine->name, routine->maxThreads,
          routine->block, routine->cluster, routine->body);
    for (const Parameter &parameter : routine->parameters) {
      write(parameter.type);
      if (parameter.layout)
        writeLayout(*parameter.layout);
    }
    for (const Variable &local : routine->locals)
      write(local.bytes);
    for (const Node &node : routine->nodes) {
      if (node.op == Op::Unseen && static_cast<UnseenCode>(node.detail) == UnseenCode::Errors)
        return std::nullopt;
      write(node.op, node.detail, node.type, node.operands);
      if (node.op == Op::Function) {
        write(functions.lookup(linker.resolve(routine.unit, node.value).function));
      } else if (node.op == Op::Global) {
        const Global &global = program.globals[node.value];
        write(globals.try_emplace(&global, globals.size()).first->second, global.space,
              global.variable.bytes, global.isModified);
      } else if (node.op == Op::Copy) {
        writeLayout(node.value);
      } else if (node.op != Op::Call) {
        write(node.value, node.op == Op::Unknown ? node.text : "");
      }
    }
  }
  return support::digestOf(writer.bytes);
}

} // namespace indexlint::link
