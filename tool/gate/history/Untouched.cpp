#include "tool/gate/history/Untouched.h"

#include "checks/support/files/FileKinds.h"
#include "checks/support/files/Paths.h"
#include "tool/engine/sources/Reach.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

namespace indexlint::gate {
namespace {

using FlagsByFile = std::map<std::string, std::vector<std::string>>;

/// An input whose flags are wrong has no entry.
FlagsByFile flagsOf(const engine::Inputs &inputs, frontend::Project &project) {
  FlagsByFile flags;
  for (const std::string &file : inputs.files())
    if (auto compilation = llvm::expectedToOptional(project.compilationFor(file)))
      flags[file] = std::move(compilation->flags);
  return flags;
}

std::set<std::string> includeFoldersIn(const FlagsByFile &flags, llvm::StringRef workTree) {
  std::set<std::string> folders;
  for (const std::vector<std::string> &own : llvm::make_second_range(flags))
    for (llvm::StringRef flag : own)
      if (flag.consume_front("-I") || flag.consume_front("-iquote") ||
          flag.consume_front("-isystem"))
        if (support::isWithin(flag, workTree))
          folders.insert(flag.str());
  return folders;
}

} // namespace

std::set<std::string> findUntouched(llvm::ArrayRef<BaseRevision> bases, engine::Engine &engine,
                                    const Selection &selection) {
  const engine::Inputs &inputs = selection.inputs;
  const FlagsByFile flags = flagsOf(inputs, engine.project);
  const engine::IncludeGraph graph(inputs, includeFoldersIn(flags, bases.front().workTree));
  std::set<std::string> names = graph.includedNames();
  names.insert(config::kFileNames.begin(), config::kFileNames.end());
  std::set<std::string> changed;
  for (const BaseRevision &base : bases) {
    const std::optional<OldTexts> texts =
        llvm::expectedToOptional(base.changesAmong(graph.files(), names));
    if (!texts)
      return {};
    for (const std::string &path : llvm::make_first_range(*texts)) {
      if (support::languageOfSource(path) || graph.isIncluded(path) ||
          inputs.contains(inputs.nameOf(path)))
        changed.insert(path);
      else if (!support::isHost(path))
        return {};
    }
  }
  for (const std::string &path : llvm::make_first_range(selection.texts))
    changed.insert(path);

  const std::set<std::string> readers = graph.withIncluders(changed);
  std::set<std::string> sources;
  std::set<std::string> headerNames;
  for (const std::string &file : readers)
    if (!support::languageOfSource(file))
      headerNames.insert(llvm::sys::path::filename(file).str());
    else if (!support::isEmbedded(file) && engine.project.overlays().isFile(file))
      sources.insert(inputs.nameOf(file));
  const auto forcesChangeIn = [&](llvm::StringRef flag) {
    return flag.consume_front("-include") &&
           headerNames.contains(llvm::sys::path::filename(flag).str());
  };
  std::set<std::string> untouched;
  for (const std::string &file : inputs.files()) {
    if (readers.contains(support::canonicalPath(file)) || support::isEmbedded(file))
      continue;
    // A mistake in the flags is the user's to hear of, whatever has changed.
    if (!flags.contains(file) || llvm::any_of(flags.at(file), forcesChangeIn))
      sources.insert(file);
    else
      untouched.insert(file);
  }
  if (untouched.empty())
    return untouched;

  // A header among the inputs gets its findings from the files that include it.
  std::set<std::string> dependents;
  for (const std::string &file : engine.dependentsOf(sources, inputs)) {
    untouched.erase(file);
    if (!inputs.contains(file))
      dependents.insert(support::canonicalPath(file));
  }
  for (const std::string &file : graph.withIncluded(dependents))
    untouched.erase(inputs.nameOf(file));
  return untouched;
}

} // namespace indexlint::gate
