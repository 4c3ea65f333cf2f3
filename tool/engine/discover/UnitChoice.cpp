#include "tool/engine/discover/UnitChoice.h"

#include "checks/support/files/Paths.h"
#include "tool/engine/discover/Neighbours.h"
#include "tool/engine/discover/UnitJoin.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>
#include <set>

namespace indexlint::engine {
namespace {

/// For one input. Each costs a parse and an analysis.
constexpr size_t kMostIncluders = 8;
constexpr size_t kMostLaunchers = 16;

class UnitChooser {
public:
  UnitChooser(const Inputs &inputs, frontend::Project &project, SourceIndex &index,
              LowerUnits lower)
      : inputs(inputs), project(project), neighbours(index), pool(inputs, lower) {}

  std::vector<Unit> choose() && {
    for (const std::string &file : inputs.files())
      if (!support::isHeader(file))
        pool.request(file, Role::Input);
    pool.lowerAll();
    addIncluders();
    addLaunchers();
    addCalledLaunchers();
    addUncoveredHeaders();
    dropFragments();
    joinUnits(pool, neighbours);
    dropHostHeaders();
    if (!pool.units.empty())
      pool.units.front().limitsReached = std::move(limitsReached);
    return std::move(pool.units);
  }

private:
  /// For each file, the checked units that include it.
  using Readers = llvm::StringMap<std::vector<size_t>>;

  Readers findReaders() const {
    Readers readers;
    for (const auto [position, unit] : llvm::enumerate(pool.units))
      if (unit.isChecked())
        for (const std::string &file : unit.lowered.outcome.filesRead)
          if (file != unit.file && std::ranges::binary_search(inputs.files(), file))
            readers[file].push_back(position);
    return readers;
  }

  /// Keeps the nearest. The run's own files are checked anyway, and so cost nothing.
  std::vector<std::string> limited(const std::string &input, std::vector<std::string> files,
                                   size_t most, llvm::StringRef relation) {
    llvm::erase_if(files,
                   [&](const std::string &file) { return inputs.isLeftOut(inputs.nameOf(file)); });
    size_t count = 0;
    llvm::erase_if(files,
                   [&](const std::string &file) { return !pool.isInput(file) && ++count > most; });
    if (count > most)
      limitsReached.push_back(
          {{.file = input},
           llvm::formatv("checked with only {0} of the files that {1}; name the others too", most,
                         relation)});
    return files;
  }

  std::vector<std::string> includersOf(const std::string &file, const Readers &readers) {
    // Each includer may launch its kernels, or size a launch by its constants, in another way.
    if (support::isHeader(file))
      return limited(file, project.includersOf(file, SIZE_MAX), kMostIncluders, "include it");
    std::vector<std::string> includers = neighbours.includersOf(support::canonicalPath(file));
    llvm::erase_if(includers, [](auto &path) {
      return support::languageOfSource(path) != support::Language::Cuda;
    });
    includers = limited(file, std::move(includers), kMostIncluders, "include it");
    // Its errors may come from its being meant to be included.
    if (!pool.units[pool.request(file, Role::Input)].lowered.outcome.errors.empty() &&
        !readers.contains(file))
      llvm::append_range(includers, project.includersOf(file, 1));
    return includers;
  }

  void addIncluders() {
    const Readers before = findReaders();
    const size_t first = pool.units.size();
    for (const std::string &file : inputs.files())
      for (const std::string &includer : includersOf(file, before))
        pool.request(includer, Role::Includer);
    pool.lowerAll();
    // The preprocessor may have skipped the include.
    const auto isInput = [&](const std::string &file) {
      return std::ranges::binary_search(inputs.files(), file);
    };
    for (Unit &unit : llvm::drop_begin(pool.units, first))
      if (llvm::none_of(unit.lowered.outcome.filesRead, isInput))
        unit.role = Role::Definer;
  }

  /// The link names of the kernels and device functions that a unit offers to other files.
  std::map<WrittenName, std::vector<std::string>> deviceCodeOf(const Unit &unit) {
    const FunctionScan &scan = neighbours.scanOf(support::canonicalPath(unit.file));
    std::map<WrittenName, std::vector<std::string>> code;
    const link::CallGraph &calls = unit.lowered.outline.calls;
    const auto handsOutKernel = [&](const link::CallGraph::Entry &entry) {
      return !entry.hasLaunch && llvm::any_of(entry.callees, [&](uint32_t callee) {
        return calls.entries[callee].isKernel;
      });
    };
    for (const link::CallGraph::Entry &entry : calls.entries)
      if (entry.isDefined && !entry.linkName.empty())
        if (const WrittenName name = WrittenName::of(entry.linkName);
            entry.isKernel || handsOutKernel(entry) || scan.definesForDevice(name.name))
          code[name].push_back(entry.linkName);
    return code;
  }

  /// A finding in a kernel comes from the analysis of the file that launches it.
  void addLaunchers() {
    llvm::StringSet<> offered;
    std::vector<size_t> candidates;
    for (size_t at = 0; at < pool.units.size() && pool.units[at].role == Role::Input; ++at) {
      const std::string file = support::canonicalPath(pool.units[at].file);
      const bool hasMain = pool.units[at].lowered.outline.hasMain;
      llvm::SetVector<llvm::StringRef> users;
      for (const auto &[name, linkNames] : deviceCodeOf(pool.units[at])) {
        offered.insert_range(linkNames);
        for (const ScannedSource *user : neighbours.usersOf(file, hasMain, name))
          users.insert(user->path);
      }
      for (const std::string &user : limited(pool.units[at].file, {users.begin(), users.end()},
                                             kMostLaunchers, "use its device code"))
        candidates.push_back(pool.request(user, Role::Definer));
    }
    pool.lowerAll();
    for (const size_t candidate : candidates)
      if (Unit &unit = pool.units[candidate];
          !unit.isChecked() &&
          llvm::any_of(unit.lowered.outline.uses,
                       [&](const std::string &name) { return offered.contains(name); }))
        unit.role = Role::Launcher;
  }

  /// A finding that a caller's sizes bring about comes from the analysis of the file that launches.
  void addCalledLaunchers() {
    std::vector<std::pair<size_t, size_t>> calls;
    for (size_t at = 0; at < pool.units.size() && pool.units[at].role == Role::Input; ++at) {
      const std::string file = support::canonicalPath(pool.units[at].file);
      const link::Outline &outline = pool.units[at].lowered.outline;
      llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>> definers;
      for (const link::CallGraph::Entry &entry : outline.calls.entries)
        if (!entry.isDefined && !entry.isKernel && !entry.linkName.empty() &&
            (outline.hasMain || entry.takesSizes))
          for (const std::string &definer :
               neighbours.definersFor(file, outline.hasMain, WrittenName::of(entry.linkName)))
            if (neighbours.scanOf(definer).hasLaunch)
              definers.insert(definer);
      for (const std::string &definer :
           limited(pool.units[at].file, definers.takeVector(), kMostLaunchers, "launch for it"))
        calls.emplace_back(at, pool.request(definer, Role::Definer));
    }
    pool.lowerAll();
    for (const auto &[caller, callee] : calls)
      if (Unit &unit = pool.units[callee];
          !unit.isChecked() &&
          llvm::any_of(pool.units[caller].lowered.outline.uses, [&](const std::string &name) {
            return std::ranges::binary_search(unit.lowered.outline.defines, name);
          }))
        unit.role = Role::Launcher;
  }

  void addUncoveredHeaders() {
    const Readers readers = findReaders();
    for (const std::string &file : inputs.files())
      if (support::isHeader(file) && !readers.contains(file))
        pool.request(file, Role::Input);
    pool.lowerAll();
  }

  /// A header, or a source that has errors alone, is better seen from a unit that includes it.
  void dropFragments() {
    const Readers readers = findReaders();
    for (Unit &unit : llvm::reverse(pool.units))
      if ((support::isHeader(unit.file) || unit.failure || !unit.lowered.outcome.errors.empty()) &&
          llvm::any_of(readers.lookup(unit.file),
                       [&](size_t reader) { return pool.units[reader].isChecked(); }))
        unit.role = Role::Definer;
  }

  /// A header of declarations that only C++ files include need not compile alone.
  void dropHostHeaders() {
    for (Unit &header : pool.units) {
      const auto includesIt = [&](const Unit &unit) {
        return &unit != &header && llvm::is_contained(unit.lowered.outcome.filesRead, header.file);
      };
      if (support::isHeader(header.file) && !header.lowered.outcome.errors.empty() &&
          !header.lowered.hasKernelsOrLaunches && llvm::any_of(pool.units, includesIt))
        header.role = Role::Definer;
    }
  }

  const Inputs &inputs;
  frontend::Project &project;
  Neighbours neighbours;
  UnitPool pool;
  std::vector<Remark> limitsReached;
};

} // namespace

std::vector<Unit> chooseUnits(const Inputs &inputs, frontend::Project &project, SourceIndex &index,
                              LowerUnits lower) {
  return UnitChooser(inputs, project, index, lower).choose();
}

} // namespace indexlint::engine
