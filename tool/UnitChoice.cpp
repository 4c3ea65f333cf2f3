#include "tool/UnitChoice.h"

#include "tool/DefinerSearch.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringSet.h"

#include <functional>

namespace indexlint {
namespace {

class UnitChooser {
public:
  UnitChooser(const Inputs &inputs, Project &project, LowerUnits lower)
      : inputs(inputs), project(project), lower(lower) {}

  std::vector<Unit> choose() && {
    add(llvm::filter_to_vector(inputs.files(), std::not_fn(isHeader)), Role::Input);
    addIncluders();
    add(uncoveredHeaders(), Role::Input);
    dropFragments();
    addDefiners();
    return std::move(units);
  }

private:
  using Files = llvm::SmallVector<std::string>;

  void add(llvm::ArrayRef<std::string> files, Role role) {
    const size_t first = units.size();
    for (const std::string &file : files)
      if (tried.insert(file).second) {
        Unit &unit = units.emplace_back();
        unit.file = file;
        unit.role = role;
      }
    lower(llvm::MutableArrayRef(units).drop_front(first));
  }

  static bool reads(const Unit &unit, llvm::StringRef file) {
    return llvm::is_contained(unit.lowered.outcome.filesRead, file);
  }

  Files uncoveredHeaders() const {
    llvm::StringSet<> covered;
    for (const Unit &unit : units)
      covered.insert_range(unit.lowered.outcome.filesRead);
    return llvm::filter_to_vector(inputs.files(), [&](const std::string &file) {
      return isHeader(file) && !covered.contains(file);
    });
  }

  bool isIncludedByAnother(const Unit &unit) const {
    return llvm::any_of(units, [&](const Unit &other) {
      return &other != &unit && other.isChecked() && reads(other, unit.file);
    });
  }

  void addIncluders() {
    Files fragments = uncoveredHeaders();
    // Errors that no missing header explains may come from a source that is meant to be included.
    for (const Unit &unit : units)
      if (const ParseOutcome &outcome = unit.lowered.outcome;
          !outcome.errors.empty() && outcome.missingHeaders.empty() && !isIncludedByAnother(unit))
        fragments.push_back(unit.file);
    Files includers;
    for (const std::string &fragment : fragments)
      if (const std::optional<std::string> includer = project.includerOf(fragment))
        includers.push_back(inputs.nameOf(*includer));
    add(includers, Role::Includer);
    // The preprocessor may have skipped the include.
    for (Unit &unit : units)
      if (unit.role == Role::Includer &&
          llvm::none_of(fragments, [&](const std::string &file) { return reads(unit, file); }))
        unit.role = Role::Definer;
  }

  /// A header, or a source that does not compile alone, is better seen from a unit that includes
  /// it.
  void dropFragments() {
    for (size_t at = units.size(); at-- > 0;) {
      const Unit &unit = units[at];
      if ((isHeader(unit.file) || !unit.isComplete()) && isIncludedByAnother(unit))
        units.erase(units.begin() + at);
    }
  }

  void addDefiners() {
    llvm::StringSet<> defined;
    for (const Unit &unit : units)
      defined.insert_range(unit.lowered.outline.defines);
    DefinerSearch search;
    Files definers;
    for (const Unit &unit : units) {
      if (!unit.needsAnalysis())
        continue;
      const Outline &outline = unit.lowered.outline;
      const Files missing = llvm::filter_to_vector(
          outline.uses, [&](const std::string &name) { return !defined.contains(name); });
      for (const std::string &definer : search.findDefiners(outline, missing))
        definers.push_back(inputs.nameOf(definer));
    }
    add(definers, Role::Definer);
  }

  const Inputs &inputs;
  Project &project;
  LowerUnits lower;
  llvm::StringSet<> tried;
  std::vector<Unit> units;
};

} // namespace

std::vector<Unit> chooseUnits(const Inputs &inputs, Project &project, LowerUnits lower) {
  return UnitChooser(inputs, project, lower).choose();
}

} // namespace indexlint
