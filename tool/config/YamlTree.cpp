#include "tool/config/YamlTree.h"

#include "checks/model/result/Finding.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/YAMLParser.h"

#include <algorithm>
#include <optional>

namespace indexlint::config {
namespace {

namespace yaml = llvm::yaml;

llvm::Error errorAt(const Place &place, const llvm::Twine &message) {
  return llvm::createStringError(describe(place) + ": " + message);
}

class TreeBuilder {
public:
  TreeBuilder(llvm::StringRef text, llvm::StringRef name)
      : name(name), stream(text, sources, /*ShowColors=*/false) {
    sources.setDiagHandler(
        [](const llvm::SMDiagnostic &diagnostic, void *builder) {
          static_cast<TreeBuilder *>(builder)->fail(diagnostic.getLoc(),
                                                    "not valid YAML: " + diagnostic.getMessage());
        },
        this);
  }

  llvm::Expected<YamlNode> build() {
    YamlNode root;
    for (auto document = stream.begin(); !mistake && document != stream.end(); ++document) {
      yaml::Node *node = document->getRoot();
      YamlNode built = convert(node, 0);
      if (built.kind == YamlNode::Kind::Empty)
        continue;
      if (root.kind != YamlNode::Kind::Empty)
        fail(startOf(*node), "only one document is allowed");
      root = std::move(built);
    }
    if (mistake)
      return errorAt(mistake->place, mistake->message);
    return root;
  }

private:
  static llvm::SMLoc startOf(const yaml::Node &node) { return node.getSourceRange().Start; }

  Place placeOf(llvm::SMLoc location) const {
    if (sources.FindBufferContainingLoc(location) == 0)
      return {.file = name.str()};
    const auto [line, column] = sources.getLineAndColumn(location);
    return {name.str(), line, column, 0};
  }

  void fail(llvm::SMLoc location, const llvm::Twine &message) {
    if (!mistake)
      mistake = Remark{placeOf(location), message.str()};
  }

  void addEntry(yaml::KeyValueNode &entry, YamlNode &mapping, unsigned depth) {
    YamlNode key = convert(entry.getKey(), depth);
    if (mistake)
      return;
    if (key.kind != YamlNode::Kind::Text)
      fail(startOf(*entry.getKey()), "expected a key");
    if (std::ranges::count(mapping.keys, key.text, &YamlNode::text) != 0)
      fail(startOf(*entry.getKey()), "'" + key.text + "' is given twice");
    YamlNode value = convert(entry.getValue(), depth);
    if (value.kind == YamlNode::Kind::Empty)
      value.place = key.place;
    mapping.keys.push_back(std::move(key));
    mapping.values.push_back(std::move(value));
  }

  // LLVM's iterators skip what is left of an item by recursion, so none advances after a mistake.
  YamlNode convert(yaml::Node *node, unsigned depth) {
    constexpr unsigned kDeepest = 16;
    YamlNode result;
    if (node == nullptr || mistake)
      return result;
    result.place = placeOf(startOf(*node));
    llvm::SmallString<64> storage;
    if (depth > kDeepest) {
      fail(startOf(*node), "nested too deeply");
    } else if (auto *scalar = llvm::dyn_cast<yaml::ScalarNode>(node)) {
      if (scalar->getRawValue() != "null" && scalar->getRawValue() != "~")
        result.kind = YamlNode::Kind::Text;
      result.text = scalar->getValue(storage);
    } else if (auto *block = llvm::dyn_cast<yaml::BlockScalarNode>(node)) {
      result.kind = YamlNode::Kind::Text;
      result.text = block->getValue().trim();
    } else if (auto *list = llvm::dyn_cast<yaml::SequenceNode>(node)) {
      result.kind = YamlNode::Kind::List;
      for (yaml::Node &item : *list) {
        result.values.push_back(convert(&item, depth + 1));
        if (mistake)
          break;
      }
    } else if (auto *mapping = llvm::dyn_cast<yaml::MappingNode>(node)) {
      result.kind = YamlNode::Kind::Mapping;
      for (yaml::KeyValueNode &entry : *mapping) {
        addEntry(entry, result, depth + 1);
        if (mistake)
          break;
      }
    } else if (auto *alias = llvm::dyn_cast<yaml::AliasNode>(node)) {
      fail(llvm::SMLoc::getFromPointer(alias->getName().data() - 1),
           "aliases are not supported; put a pattern that starts with '*' in quotes");
    }
    return result;
  }

  llvm::StringRef name;
  llvm::SourceMgr sources;
  yaml::Stream stream;
  std::optional<Remark> mistake;
};

} // namespace

llvm::Error YamlNode::error(const llvm::Twine &message) const { return errorAt(place, message); }

llvm::Expected<YamlNode> parseYaml(llvm::StringRef text, llvm::StringRef name) {
  return TreeBuilder(text, name).build();
}

} // namespace indexlint::config
