#include "tool/config/Configuration.h"

#include "checks/frontend/text/Lexer.h"
#include "checks/support/files/FileKinds.h"
#include "checks/support/files/Paths.h"
#include "checks/support/files/SourceText.h"
#include "checks/support/text/JsonText.h"
#include "tool/config/RuleSelection.h"
#include "tool/engine/sources/Folders.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace indexlint::config {
namespace {

namespace path = llvm::sys::path;

std::optional<std::string> configurationIn(llvm::StringRef folder) {
  for (const char *name : kFileNames)
    if (std::string file = support::joinPath(folder, name); llvm::sys::fs::exists(file))
      return file;
  return std::nullopt;
}

llvm::Expected<ConfigurationFile> readConfiguration(llvm::StringRef file) {
  const std::string name = support::isWithin(file, support::canonicalPath("."))
                               ? support::relativePath(file)
                               : file.str();
  llvm::Expected<std::string> text = support::readSource(file);
  if (!text)
    return llvm::createStringError("cannot read '" + name + "': " + toString(text.takeError()));
  return parseConfiguration(support::validUtf8(*text), name);
}

/// Reads sources until all the names are found.
void dropNamesUsedUnder(llvm::StringRef folder, llvm::StringSet<> &names) {
  const llvm::ErrorOr<engine::Listing> listing =
      names.empty() ? engine::Listing() : engine::listSources(folder);
  if (!listing)
    return;
  for (const std::string &file : listing->files)
    if (!names.empty() && (support::languageOfSource(file) || support::isHeader(file))) {
      const std::string text = frontend::Overlays().readOrNothing(file);
      // Searching for a few names is quicker than lexing.
      constexpr size_t kFewNames = 16;
      if (names.size() > kFewNames || llvm::any_of(names.keys(), [&](llvm::StringRef name) {
            return llvm::StringRef(text).contains(name);
          }))
        for (const frontend::Lexeme &lexeme : frontend::lexCode(text))
          names.erase(lexeme.spelling);
    }
  for (const std::string &inner : listing->folders)
    dropNamesUsedUnder(inner, names);
}

/// By the project's text, since the files of one run need not use what a fact is about.
llvm::Error checkSubjects(const ConfigurationFile &read, llvm::StringRef folder) {
  const auto subjectOf = [](const frontend::LibraryRow &row) {
    return llvm::StringRef(row.function).substr(row.function.rfind(':') + 1);
  };
  llvm::StringSet<> missing;
  for (const frontend::LibraryRow &row : read.library)
    if (row.isFact)
      missing.insert(subjectOf(row));
  dropNamesUsedUnder(folder, missing);
  dropNamesUsedUnder(".", missing);
  for (const frontend::LibraryRow &row : read.library)
    if (row.isFact && missing.contains(subjectOf(row)))
      return llvm::createStringError(row.origin + ": no source has a function or a type '" +
                                     subjectOf(row) + "'");
  return llvm::Error::success();
}

} // namespace

llvm::Expected<Configuration> Configuration::open(const RuleOptions &options) {
  if (llvm::Error error =
          selectRules(rules::allRules(), options.selected, options.ignored).takeError())
    return error;
  Configuration configuration;
  configuration.options = options;
  configuration.defaults.rules = llvm::cantFail(selectRules(rules::allRules(), {}, {}));
  configuration.outermost.configured = configuration.defaults;
  configuration.outermost.effective = configuration.withOptions(configuration.defaults);
  if (!options.configurationFile.empty() && options.configurationFile != "none")
    configuration.apply(support::locatedPath(options.configurationFile), configuration.outermost);
  if (llvm::Error error = configuration.check())
    return error;
  return configuration;
}

const Settings &Configuration::settingsFor(llvm::StringRef file) {
  return folderAt(path::parent_path(support::locatedPath(support::hostOf(file)))).effective;
}

bool Configuration::isExcluded(llvm::StringRef file) {
  const std::string located = support::locatedPath(support::hostOf(file));
  return folderAt(path::parent_path(located)).excludes(located);
}

llvm::Error Configuration::check() const {
  return mistake ? llvm::createStringError(*mistake) : llvm::Error::success();
}

bool Configuration::Folder::excludes(llvm::StringRef path) const {
  return llvm::any_of(exclusions, [&](const Exclusion &exclusion) {
    return support::isWithin(path, exclusion.folder) &&
           exclusion.pattern.matches(path.substr(exclusion.folder.size()).ltrim('/'));
  });
}

const Configuration::Folder &Configuration::folderAt(llvm::StringRef path) {
  if (path.empty() || !options.configurationFile.empty())
    return outermost;
  if (const auto known = folders.find(path); known != folders.end())
    return known->second;
  Folder folder = folderAt(path::parent_path(path));
  // A configuration in an excluded folder is someone else's, and may not even be for this version.
  if (!folder.excludes(path.str() + "/"))
    if (const std::optional<std::string> file = configurationIn(path))
      apply(*file, folder);
  return folders.emplace(path, std::move(folder)).first->second;
}

void Configuration::apply(const std::string &file, Folder &folder) {
  llvm::Expected<ConfigurationFile> read = readConfiguration(file);
  if (llvm::Error error = read ? checkSubjects(*read, path::parent_path(file)) : read.takeError()) {
    mistake = mistake.value_or(toString(std::move(error)));
    return;
  }
  for (PathPattern &pattern : read->excluded)
    folder.exclusions.push_back({path::parent_path(file).str(), std::move(pattern)});

  Settings &settings = folder.configured;
  if (!read->inherits)
    settings = defaults;
  settings.isConfigured = true;
  settings.rules =
      llvm::cantFail(selectRules(rules::allRules(), read->selected, read->ignored, settings.rules));
  for (const auto &[rule, severity] : read->severities)
    settings.severities[rule] = severity;
  if (read->flags) {
    settings.flags.compilerFlags = *read->flags;
    settings.flags.origin = file;
  }
  llvm::append_range(settings.flags.library, read->library);
  settings.flags.architecture = read->architecture.value_or(settings.flags.architecture);
  settings.gpuBytes = read->gpuBytes.value_or(settings.gpuBytes);
  settings.heedsBareNolint = read->heedsBareNolint.value_or(settings.heedsBareNolint);
  folder.effective = withOptions(settings);
}

Settings Configuration::withOptions(Settings settings) const {
  settings.rules = llvm::cantFail(
      selectRules(rules::allRules(), options.selected, options.ignored, settings.rules));
  return settings;
}

} // namespace indexlint::config
