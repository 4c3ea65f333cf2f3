#pragma once

#include "checks/model/result/Replay.h"

#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

#include <cstdint>
#include <string>
#include <vector>

namespace indexlint::config {

/// A YAML value that, unlike LLVM's, can be read in any order and outlives its parser.
struct YamlNode {
  enum class Kind : uint8_t { Empty, Text, List, Mapping };

  /// The message, after this node's place.
  llvm::Error error(const llvm::Twine &message) const;

  Kind kind = Kind::Empty;
  Place place;
  std::string text;
  /// A mapping's keys: texts, each different.
  std::vector<YamlNode> keys;
  /// A list's items, or a mapping's values.
  std::vector<YamlNode> values;
};

/// Reads one document without aliases. `name` is the file of its places.
llvm::Expected<YamlNode> parseYaml(llvm::StringRef text, llvm::StringRef name);

} // namespace indexlint::config
