#include "tool/gate/history/Baseline.h"

#include "checks/support/text/JsonText.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"

#include <algorithm>
#include <array>

namespace indexlint::gate {
namespace {

namespace json = llvm::json;

constexpr int64_t kVersion = 1;
/// Also tells a baseline from any other JSON file, which must not be overwritten.
constexpr llvm::StringLiteral kFormat = "cuda-index-lint baseline";

constexpr std::array<std::pair<llvm::StringLiteral, std::string Fingerprint::*>, 7> kTexts{
    {{"file", &Fingerprint::file},
     {"kernel", &Fingerprint::kernel},
     {"rule", &Fingerprint::rule},
     {"code", &Fingerprint::code},
     {"launch_file", &Fingerprint::launchFile},
     {"launch", &Fingerprint::launchCode},
     {"context", &Fingerprint::context}}};

llvm::Expected<Fingerprint> parseEntry(const json::Value &value, size_t number) {
  const json::Object *object = value.getAsObject();
  Fingerprint entry;
  for (const auto &[key, member] : kTexts) {
    const auto text = object != nullptr ? object->getString(key) : std::nullopt;
    if (!text)
      return llvm::createStringError("entry " + llvm::Twine(number) + " has no '" + key + "'");
    entry.*member = *text;
  }
  entry.isNote = object->getBoolean("note").value_or(false);
  entry.isWarning = object->getBoolean("warning").value_or(false);
  return entry;
}

llvm::Expected<std::vector<Fingerprint>> parseBaseline(llvm::StringRef text) {
  constexpr int64_t kDeepest = 100;
  if (support::nestsDeeperThan(text, kDeepest))
    return llvm::createStringError("it nests too deeply");
  llvm::Expected<json::Value> value = json::parse(text);
  if (!value)
    return llvm::createStringError("it is not JSON: " + toString(value.takeError()));
  const json::Object *top = value->getAsObject();
  const int64_t version = top != nullptr ? top->getInteger("version").value_or(0) : 0;
  if (version < 1 || top->getString("format") != kFormat)
    return llvm::createStringError("--write-baseline did not write it");
  if (version > kVersion)
    return llvm::createStringError("version " + llvm::Twine(version) +
                                   " needs a newer cuda-index-lint; this one reads " +
                                   llvm::Twine(kVersion));
  const json::Array *values = top->getArray("entries");
  if (values == nullptr)
    return llvm::createStringError("it has no 'entries'");
  std::vector<Fingerprint> entries(values->size());
  for (size_t index = 0; index < entries.size(); ++index)
    if (llvm::Error error = parseEntry((*values)[index], index + 1).moveInto(entries[index]))
      return error;
  return entries;
}

} // namespace

llvm::Expected<std::vector<Fingerprint>> readBaseline(llvm::StringRef file) {
  const auto bytes = llvm::MemoryBuffer::getFile(file);
  llvm::Expected<std::vector<Fingerprint>> entries =
      bytes ? parseBaseline((*bytes)->getBuffer()) : llvm::errorCodeToError(bytes.getError());
  if (!entries)
    return llvm::createStringError("cannot use '" + file +
                                   "' as a baseline: " + toString(entries.takeError()));
  return entries;
}

void writeBaseline(std::vector<Fingerprint> entries, llvm::raw_ostream &out) {
  std::ranges::sort(entries);
  out << "{\n  \"format\": \"" << kFormat << "\",\n  \"version\": " << kVersion
      << ",\n  \"entries\": [";
  llvm::ListSeparator afterEntry(",");
  for (const Fingerprint &entry : entries) {
    out << afterEntry << "\n    {";
    llvm::ListSeparator comma;
    for (const auto &[key, member] : kTexts)
      out << comma << '"' << key << "\": " << json::Value(entry.*member);
    out << (entry.isNote ? ", \"note\": true" : "")
        << (entry.isWarning ? ", \"warning\": true" : "") << '}';
  }
  out << "\n  ]\n}\n";
}

} // namespace indexlint::gate
