#include "checks/lower/library/Table.h"

#include "checks/lower/library/ApplyFact.h"
#include "checks/lower/library/ApplyFormula.h"
#include "checks/lower/library/Row.h"

#include "clang/AST/Attr.h"
#include "llvm/ADT/StringExtras.h"

namespace indexlint::lower {
namespace {

using llvm::StringRef;

bool matches(StringRef pattern, StringRef name) {
  const auto [start, end] = pattern.split("...");
  return start.size() < pattern.size()
             ? name.starts_with(start) && name.substr(start.size()).ends_with(end)
             : name == start;
}

/// The built-in rows, by the names that they list.
class RowIndex {
public:
  RowIndex() {
    for (const auto part :
         {absentRows,       allocationRows, copyRows,   queryRows,        launchRows,
          intrinsicRows,    atomicRows,     streamRows, groupRows,        matrixRows,
          asynchronousRows, cubRows,        thrustRows, cLibraryRows,     vectorRows,
          smartPointerRows, ownerRows,      viewRows,   tensorOptionRows, tensorViewRows,
          tensorRows,       accessorRows,   valueRows})
      for (const Row &row : part()) {
        for (const StringRef name : llvm::split(row.names, ','))
          if (name.contains("..."))
            patterns.emplace_back(name.trim(), rows.size());
          else
            exact[name.trim()].push_back(rows.size());
        rows.push_back(&row);
      }
  }

  /// In the order of the table.
  auto find(StringRef scope, StringRef name) const {
    llvm::SmallVector<size_t, 2> positions = exact.lookup(name);
    for (const auto &[pattern, position] : patterns)
      if (matches(pattern, name))
        positions.push_back(position);
    llvm::sort(positions);
    positions.erase(llvm::unique(positions), positions.end());
    llvm::SmallVector<const Row *> found;
    for (const size_t position : positions)
      if (llvm::any_of(llvm::split(rows[position]->scopes, ','),
                       [&](StringRef pattern) { return matches(pattern.trim(), scope); }))
        found.push_back(rows[position]);
    return found;
  }

private:
  std::vector<const Row *> rows;
  llvm::StringMap<llvm::SmallVector<size_t, 2>> exact;
  std::vector<std::pair<StringRef, size_t>> patterns;
};

std::string scopeOf(const CallSite &site) {
  // PyTorch's namespaces use each other's names, and TVM-FFI's tensors go by the same.
  const StringRef library =
      llvm::is_contained({"c10", "torch", "caffe2", "tvm"}, site.library) ? "at" : site.library;
  return (library + (library.empty() || site.className.empty() ? "" : "::") + site.className).str();
}

/// With all its namespaces and classes, but no template arguments.
std::string fullNameOf(const clang::NamedDecl &declaration) {
  const auto *constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(&declaration);
  std::string name = "::" + (constructor != nullptr ? constructor->getParent()->getNameAsString()
                                                    : declaration.getNameAsString());
  for (const clang::DeclContext *scope = declaration.getDeclContext(); scope != nullptr;
       scope = scope->getParent())
    if (const auto *named = llvm::dyn_cast<clang::NamedDecl>(scope);
        named != nullptr && named->getIdentifier() != nullptr && !scope->isInlineNamespace())
      name.insert(0, "::" + named->getName().str());
  return name;
}

StringRef lastNameIn(StringRef name) { return name.substr(name.rfind(':') + 1); }

} // namespace

Table::Table(llvm::ArrayRef<frontend::LibraryRow> userRows) {
  for (const frontend::LibraryRow &row : userRows) {
    rowsByName[lastNameIn(row.function)].push_back(&row);
    holdsFacts |= row.isFact;
  }
}

std::vector<const frontend::LibraryRow *> Table::rowsAbout(const clang::NamedDecl &named) const {
  if (rowsByName.empty())
    return {};
  const std::string fullName = fullNameOf(named);
  std::vector<const frontend::LibraryRow *> rows = rowsByName.lookup(lastNameIn(fullName));
  llvm::erase_if(rows, [&](const frontend::LibraryRow *row) {
    return fullName != row->function && !fullName.ends_with("::" + row->function);
  });
  return rows;
}

const Table::Matches &Table::matchesOf(const CallSite &site, bool isLibrary) {
  const auto [entry, isNew] = matches.try_emplace(site.callee);
  Matches &found = entry->second;
  if (!isNew)
    return found;
  for (const frontend::LibraryRow *row : rowsAbout(*site.callee))
    if (!row->isFact)
      found.own.insert(found.own.begin(), row);
  if (!isLibrary)
    return found;
  const std::string scope = scopeOf(site);
  const StringRef name = site.isConstruction() ? "new" : StringRef(site.name);
  static const RowIndex kIndex;
  llvm::append_range(found.builtIn, kIndex.find(scope, name));
  return found;
}

llvm::Expected<NodeId> Table::apply(FunctionLowering &lowering, const CallSite &site,
                                    StringRef text) {
  if (!formulas.contains(text)) {
    llvm::Expected<RowFormula> parsed = parseFormula(text);
    if (!parsed)
      return parsed.takeError();
    formulas[text] = std::move(*parsed);
  }
  LibraryCall call(lowering, site);
  return applyFormula(call, formulas[text]);
}

std::optional<NodeId> Table::summarise(FunctionLowering &lowering, const CallSite &site) {
  const Matches &found = matchesOf(site, lowering.unit.isLibrary(*site.callee));
  for (const frontend::LibraryRow *row : found.own)
    if (const std::optional<NodeId> result = noteFit(*row, apply(lowering, site, row->does)))
      return result;
  for (const Row *row : found.builtIn) {
    if (row->handler == nullptr) {
      if (const Meaning result = llvm::expectedToOptional(apply(lowering, site, row->formula)))
        return result;
    } else if (LibraryCall call(lowering, site); call.count() >= row->fewestArguments) {
      if (const Meaning result = row->handler(call))
        return call.finish(*result);
    }
  }
  return std::nullopt;
}

std::optional<NodeId> Table::assumptions(FunctionLowering &lowering, const clang::NamedDecl &named,
                                         const FactSubject &subject) {
  Steps facts;
  for (const frontend::LibraryRow *row : rowsAbout(named)) {
    if (!row->isFact)
      continue;
    if (named.hasAttr<clang::CUDAGlobalAttr>())
      misfits.try_emplace(row, "it is a kernel; state the fact of the function that launches it");
    else if (const std::optional<NodeId> fact = noteFit(*row, applyFact(lowering, subject, *row)))
      facts.push_back(*fact);
  }
  return facts.empty() ? std::nullopt : std::optional(lowering.nodes.sequence(facts));
}

std::optional<NodeId> Table::noteFit(const frontend::LibraryRow &row,
                                     llvm::Expected<NodeId> result) {
  if (!result) {
    misfits.try_emplace(&row, llvm::toString(result.takeError()));
    return std::nullopt;
  }
  misfits[&row].clear();
  return *result;
}

llvm::Error Table::check() const {
  for (const auto &[row, reason] : misfits)
    if (!reason.empty())
      return llvm::createStringError(row->origin +
                                     (row->isFact ? ": the fact about '" : ": the row for '") +
                                     row->function + "' does not fit: " + reason);
  return llvm::Error::success();
}

} // namespace indexlint::lower
