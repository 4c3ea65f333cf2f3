#include "tool/config/ConfigurationFile.h"

#include "checks/frontend/build/Compilation.h"
#include "checks/lower/formula/Formula.h"
#include "checks/rules/RuleTable.h"
#include "checks/support/text/NearestName.h"
#include "tool/config/RuleSelection.h"
#include "tool/config/YamlTree.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/Support/YAMLParser.h"

#include <array>

namespace indexlint::config {
namespace {

using Kind = YamlNode::Kind;

constexpr uint32_t kVersion = 1;

/// A single text stands for a list of one.
llvm::Expected<llvm::ArrayRef<YamlNode>> textsIn(const YamlNode &node) {
  const llvm::ArrayRef<YamlNode> items =
      node.kind == Kind::List || node.kind == Kind::Empty ? llvm::ArrayRef(node.values) : node;
  for (const YamlNode &item : items)
    if (item.kind != Kind::Text || item.text.empty())
      return item.error("expected a text or a list of texts");
  return items;
}

llvm::Expected<std::vector<std::string>> rulesNamed(llvm::StringRef name, const YamlNode &node) {
  auto rules = selectRules(rules::allRules(), {name.str()}, {}, {});
  if (!rules)
    return node.error(toString(rules.takeError()));
  return rules;
}

llvm::Error readRules(const YamlNode &node, std::vector<std::string> &names, bool allowsPlus) {
  auto items = textsIn(node);
  if (!items)
    return items.takeError();
  for (const YamlNode &item : *items)
    for (const llvm::StringRef name : llvm::split(item.text, ',')) {
      if (!allowsPlus && name.trim().starts_with('+'))
        return item.error("'+' belongs only in 'select'");
      if (llvm::Error error = rulesNamed(name.trim(), item).takeError())
        return error;
      names.emplace_back(name.trim());
    }
  return llvm::Error::success();
}

llvm::Expected<bool> truthOf(const YamlNode &node) {
  if (const std::optional<bool> truth = llvm::yaml::parseBool(node.text))
    return *truth;
  return node.error("expected true or false");
}

llvm::Expected<Severity> severityNamed(const YamlNode &node) {
  for (const Severity severity : {Severity::Error, Severity::Warning, Severity::Note})
    if (node.text == nameOf(severity))
      return severity;
  return node.error("expected error, warning or note; 'ignore' turns a rule off");
}

llvm::Error readVersion(const YamlNode &node, ConfigurationFile & /*file*/) {
  uint32_t version = 0;
  if (!llvm::to_integer(node.text, version, 10) || version == 0)
    return node.error("expected a version number, such as " + llvm::Twine(kVersion));
  if (version > kVersion)
    return node.error("version " + node.text + " needs a newer cuda-index-lint; this one reads " +
                      llvm::Twine(kVersion));
  return llvm::Error::success();
}

llvm::Error readInherit(const YamlNode &node, ConfigurationFile &file) {
  return truthOf(node).moveInto(file.inherits);
}

llvm::Error readSelect(const YamlNode &node, ConfigurationFile &file) {
  return readRules(node, file.selected, /*allowsPlus=*/true);
}

llvm::Error readIgnore(const YamlNode &node, ConfigurationFile &file) {
  return readRules(node, file.ignored, /*allowsPlus=*/false);
}

llvm::Error readSeverity(const YamlNode &node, ConfigurationFile &file) {
  if (node.kind != Kind::Mapping && node.kind != Kind::Empty)
    return node.error("expected lines such as 'missing-guard: error'");
  for (const auto [key, value] : llvm::zip_equal(node.keys, node.values)) {
    auto rules = rulesNamed(key.text, key);
    if (!rules)
      return rules.takeError();
    llvm::Expected<Severity> severity = severityNamed(value);
    if (!severity)
      return severity.takeError();
    if (*severity != Severity::Note && llvm::all_of(*rules, rules::isAboutSpeed))
      return value.error("findings on speed are always notes");
    // A rule's own line outranks its group's, wherever it stands.
    for (const std::string &rule : *rules)
      if (rule == key.text ||
          llvm::none_of(node.keys, [&](const YamlNode &other) { return other.text == rule; }))
        file.severities[rule] = *severity;
  }
  return llvm::Error::success();
}

llvm::Error readExclude(const YamlNode &node, ConfigurationFile &file) {
  auto items = textsIn(node);
  if (!items)
    return items.takeError();
  for (const YamlNode &item : *items) {
    llvm::Expected<PathPattern> pattern = PathPattern::create(item.text);
    if (!pattern)
      return item.error("in '" + item.text + "': " + toString(pattern.takeError()));
    file.excluded.push_back(std::move(*pattern));
  }
  return llvm::Error::success();
}

llvm::Error readFlags(const YamlNode &node, ConfigurationFile &file) {
  auto items = textsIn(node);
  if (!items)
    return items.takeError();
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char *> words;
  if (node.kind == Kind::Text)
    llvm::cl::TokenizeGNUCommandLine(node.text, saver, words);
  else
    for (const YamlNode &item : *items)
      words.push_back(item.text.c_str());
  file.flags.emplace(words.begin(), words.end());
  return llvm::Error::success();
}

llvm::Error readArchitecture(const YamlNode &node, ConfigurationFile &file) {
  if (llvm::Error error = frontend::Architecture::fromList(node.text).takeError())
    return node.error(llvm::toString(std::move(error)));
  file.architecture = node.text;
  return llvm::Error::success();
}

llvm::Error readBareNolint(const YamlNode &node, ConfigurationFile &file) {
  return truthOf(node).moveInto(file.heedsBareNolint);
}

llvm::Error readLibrary(const YamlNode &node, ConfigurationFile &file) {
  if (node.kind != Kind::Mapping && node.kind != Kind::Empty)
    return node.error("expected lines such as 'Pool::take: return allocate(bytes)'");
  for (const auto [key, value] : llvm::zip_equal(node.keys, node.values)) {
    auto lines = textsIn(value);
    if (!lines)
      return lines.takeError();
    if (key.text.empty() ||
        llvm::StringRef(key.text).split("operator").first.find_first_of("(<* ") !=
            llvm::StringRef::npos)
      return key.error("expected a function's name without parameters or template arguments, such "
                       "as 'Pool::take'");
    std::vector<llvm::StringRef> statements;
    for (const YamlNode &line : *lines) {
      if (llvm::Error error = lower::parseFormula(line.text).takeError())
        return line.error("in the row for '" + key.text + "': " + toString(std::move(error)));
      statements.push_back(llvm::StringRef(line.text).rtrim("; \n"));
    }
    file.library.push_back({key.text, llvm::join(statements, "; "), describe(key.place)});
  }
  return llvm::Error::success();
}

llvm::Error readAssume(const YamlNode &node, ConfigurationFile &file) {
  if (node.kind != Kind::Mapping && node.kind != Kind::Empty)
    return node.error("expected lines such as 'addBias: cols % 4 == 0'");
  for (const auto [key, value] : llvm::zip_equal(node.keys, node.values)) {
    auto facts = textsIn(value);
    if (!facts)
      return facts.takeError();
    if (key.text.empty() || key.text.find_first_of("(<* ") != std::string::npos)
      return key.error("expected the name of a function or a type, without parameters or template "
                       "arguments");
    for (const YamlNode &fact : *facts) {
      if (llvm::Error error = lower::parseFact(fact.text).takeError())
        return fact.error("in a fact about '" + key.text + "': " + toString(std::move(error)));
      file.library.push_back({key.text, fact.text, describe(fact.place), /*isFact=*/true});
    }
  }
  return llvm::Error::success();
}

llvm::Error readGpuMemory(const YamlNode &node, ConfigurationFile &file) {
  constexpr uint32_t kMostGibibytes = 4096;
  uint32_t gibibytes = 0;
  if (!llvm::to_integer(node.text, gibibytes, 10) || gibibytes == 0 || gibibytes > kMostGibibytes)
    return node.error("expected a number of GiB from 1 to " + llvm::Twine(kMostGibibytes));
  file.gpuBytes = uint64_t{gibibytes} << 30;
  return llvm::Error::success();
}

using Reader = llvm::Error (*)(const YamlNode &, ConfigurationFile &);

constexpr std::array<std::pair<llvm::StringRef, Reader>, 12> kReaders{
    {{"version", readVersion},
     {"inherit", readInherit},
     {"select", readSelect},
     {"ignore", readIgnore},
     {"severity", readSeverity},
     {"exclude", readExclude},
     {"flags", readFlags},
     {"arch", readArchitecture},
     {"library", readLibrary},
     {"assume", readAssume},
     {"gpu-memory", readGpuMemory},
     {"bare-nolint", readBareNolint}}};

llvm::Error unknownKey(const YamlNode &key) {
  // What other linters and plain English call them.
  constexpr std::array<std::pair<llvm::StringRef, llvm::StringRef>, 5> kSynonyms{
      {{"rules", "select"},
       {"checks", "select"},
       {"extend-select", "select"},
       {"architecture", "arch"},
       {"InheritParentConfig", "inherit"}}};
  const auto keys = llvm::to_vector(llvm::make_first_range(kReaders));
  std::optional<llvm::StringRef> meant =
      support::nearestName(key.text, keys, std::max<size_t>(2, key.text.size() / 3));
  for (const auto &[synonym, ours] : kSynonyms)
    if (synonym.equals_insensitive(key.text))
      meant = ours;
  return key.error(
      "unknown key '" + key.text + "'; " +
      (meant ? "did you mean '" + meant->str() + "'?" : "the keys are " + llvm::join(keys, ", ")));
}

} // namespace

llvm::Expected<ConfigurationFile> parseConfiguration(llvm::StringRef text, llvm::StringRef name) {
  llvm::Expected<YamlNode> root = parseYaml(text, name);
  if (!root)
    return root.takeError();
  if (root->kind != Kind::Mapping && root->kind != Kind::Empty)
    return root->error("expected lines such as 'select: [default]'");
  ConfigurationFile file;
  // First, since a newer version explains any key that is unknown.
  for (const auto [key, value] : llvm::zip_equal(root->keys, root->values))
    if (key.text == "version")
      if (llvm::Error error = readVersion(value, file))
        return error;
  for (const auto [key, value] : llvm::zip_equal(root->keys, root->values)) {
    const auto *reader =
        llvm::find_if(kReaders, [&](const auto &entry) { return entry.first == key.text; });
    if (reader == kReaders.end())
      return unknownKey(key);
    if (llvm::Error error = reader->second(value, file))
      return error;
  }
  return file;
}

} // namespace indexlint::config
