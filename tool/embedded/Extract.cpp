#include "tool/embedded/Extract.h"

#include "checks/support/files/CacheFolder.h"
#include "checks/support/files/FileKinds.h"
#include "checks/support/process/RunProgram.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Program.h"

namespace indexlint::embedded {

namespace json = llvm::json;

// NOLINTBEGIN(misc-use-anonymous-namespace,readability-identifier-naming): found by their
// arguments.
static bool fromJSON(const json::Value &value, ExtractedFile &file, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("name", file.name) && object.map("text", file.text) &&
         object.map("starts", file.starts) && object.map("origins", file.origins);
}

static bool fromJSON(const json::Value &value, Module &module, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("label", module.label) && object.map("guess", module.isGuess) &&
         object.map("files", module.files);
}

static bool fromJSON(const json::Value &value, Obstacle &obstacle, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("offset", obstacle.offset) && object.map("reason", obstacle.reason);
}

static bool fromJSON(const json::Value &value, Cell &cell, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.map("number", cell.number) && object.map("lines", cell.lineStarts);
}

static bool fromJSON(const json::Value &value, Extraction &result, json::Path path) {
  json::ObjectMapper object(value, path);
  return object && object.mapOptional("modules", result.modules) &&
         object.mapOptional("skipped", result.skipped) &&
         object.mapOptional("cells", result.cells) && object.map("failure", result.failure);
}
// NOLINTEND(misc-use-anonymous-namespace,readability-identifier-naming)

namespace {

struct PythonModule {
  llvm::StringLiteral name;
  llvm::StringLiteral source;
};

/// The first loads the others.
constexpr PythonModule kModules[] = {
#include "modules.inc"
};

llvm::Expected<std::vector<Extraction>> askPython(llvm::ArrayRef<HostText> hosts) {
  const llvm::ErrorOr<std::string> python = llvm::sys::findProgramByName("python3");
  if (!python)
    return llvm::createStringError(
        "reading its CUDA needs Python 3.9 or later, as python3 on PATH");
  json::Array modules;
  for (const PythonModule &module : llvm::drop_begin(kModules))
    modules.push_back(json::Array{module.name, module.source});
  json::Array files;
  for (const HostText &host : hosts)
    files.push_back(json::Array{host.text.size(), support::isNotebook(host.path)});
  std::string request;
  llvm::raw_string_ostream(request)
      << json::Value(json::Object{{"modules", std::move(modules)}, {"files", std::move(files)}})
      << '\n';
  for (const HostText &host : hosts)
    request += host.text;
  // Isolated, so that no module of the user's stands in for one of Python's.
  llvm::Expected<support::ProgramOutput> output =
      support::runProgram(*python, {*python, "-I", "-S", "-c", kModules[0].source}, request);
  if (!output)
    return output.takeError();
  auto results = llvm::expectedToOptional(json::parse<std::vector<Extraction>>(output->out));
  if (results && results->size() == hosts.size())
    return std::move(*results);
  const llvm::StringRef errors = llvm::StringRef(output->errors).trim();
  return llvm::createStringError(*python + " failed: " + errors.substr(errors.rfind('\n') + 1));
}

support::Digest keyOf(const HostText &host) {
  static const support::Digest kIdentity = [] {
    support::Digest digest{};
    for (const PythonModule &module : kModules)
      digest = support::digestOfAll(digest, support::digestOf(module.source));
    return digest;
  }();
  return support::digestOfAll(kIdentity, support::digestOf(host.text),
                              support::isNotebook(host.path));
}

} // namespace

uint64_t ExtractedFile::originOf(uint64_t offset) const {
  if (starts.empty())
    return 0;
  const size_t stretch = llvm::upper_bound(starts, offset) - starts.begin() - 1;
  return origins[stretch] + offset - starts[stretch];
}

bool mayHoldCuda(const HostText &host) {
  const auto isThere = [&](const char *word) { return host.text.contains(word); };
  return llvm::any_of(std::array{"__global__", "load_inline", "RawKernel", "RawModule",
                                 "SourceModule", "ElementwiseKernel", "ReductionKernel",
                                 "_compile_kernel"},
                      isThere) ||
         (support::isNotebook(host.path) && llvm::any_of(std::array{"%%cu", ".cu\\n"}, isThere));
}

std::vector<Extraction> extract(llvm::ArrayRef<HostText> hosts, llvm::StringRef cacheFolder) {
  std::vector<Extraction> results(hosts.size());
  if (hosts.empty())
    return results;
  const auto cache = support::CacheFolder::open(cacheFolder, "results");
  std::vector<HostText> unknown;
  std::vector<Extraction *> gaps;
  for (auto [host, result] : llvm::zip_equal(hosts, results)) {
    if (!mayHoldCuda(host))
      continue;
    const std::optional<support::CacheEntry> entry =
        cache ? cache->load(keyOf(host)) : std::nullopt;
    if (auto known = entry ? support::deserialize<Extraction>(entry->bulk) : std::nullopt) {
      result = std::move(*known);
    } else {
      unknown.push_back(host);
      gaps.push_back(&result);
    }
  }
  if (unknown.empty())
    return results;
  std::vector<Extraction> answers;
  if (llvm::Error error = askPython(unknown).moveInto(answers))
    answers.assign(unknown.size(), {{}, {}, {}, Obstacle{0, toString(std::move(error))}});
  for (auto [host, gap, answer] : llvm::zip_equal(unknown, gaps, answers)) {
    // A newer Python may do better.
    if (cache && !answer.failure && (answer.skipped.empty() || answer.cells.empty()))
      cache->store(keyOf(host), support::serialize(answer));
    *gap = std::move(answer);
  }
  return results;
}

} // namespace indexlint::embedded
