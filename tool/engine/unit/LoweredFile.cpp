#include "tool/engine/unit/LoweredFile.h"

#include "checks/frontend/DroppedCode.h"
#include "checks/lower/Lower.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Compression.h"

#include <set>

namespace indexlint::engine {
namespace {

namespace zstd = llvm::compression::zstd;

constexpr size_t kMostChoices = 4;

bool launches(const Function &function) {
  return llvm::any_of(function.nodes, [](const Node &node) { return node.op == Op::Launch; });
}

bool isKernelOrLaunches(const Function &function) {
  return (function.isKernel && function.definition != Definition::Library) || launches(function);
}

void pack(Program program, LoweredFile &file) {
  file.files = std::exchange(program.files, {});
  std::string bytes = support::serialize(program);
  file.unpackedBytes = bytes.size();
  if (zstd::isAvailable()) {
    llvm::SmallVector<uint8_t, 0> packed;
    zstd::compress(llvm::arrayRefFromStringRef(bytes), packed, zstd::BestSpeedCompression);
    bytes = llvm::toStringRef(packed);
  }
  file.packedProgram = std::move(bytes);
}

/// A file as one reading has it, and another reading that may keep more of it.
struct Attempt {
  LoweredFile file;
  size_t kernelsAndLaunches = 0;
  frontend::Reading next;

  bool isBetterThan(const Attempt &other) const {
    return std::pair(kernelsAndLaunches, other.file.outcome.errors.size()) >
           std::pair(other.kernelsAndLaunches, file.outcome.errors.size());
  }
};

bool isInMainFile(SourceRange range) { return range.isValid() && range.file == 0; }

/// A CUDA file exists to be compiled, so some build keeps its kernels and their bodies.
frontend::Reading betterReading(const frontend::DroppedCode &dropped, const Program &program) {
  bool hasKernel = false;
  bool hasLaunch = false;
  std::set<Place> lost;
  for (const Function &function : program.functions) {
    hasKernel |= function.isKernel && function.definition == Definition::Here &&
                 isInMainFile(function.range);
    hasLaunch |= isInMainFile(function.range) && launches(function);
    if (function.droppedBody.isValid())
      lost.insert(placeOf(function.droppedBody, program.files));
  }
  if (!hasKernel)
    for (const Remark &each : dropped.kernelsIn(program.files[0]))
      lost.insert(each.place);
  if (!hasLaunch)
    for (const Remark &each : dropped.launchesIn(program.files[0]))
      lost.insert(each.place);
  for (const Place &place : lost)
    if (std::optional<frontend::Reading> reading = dropped.readingFor(place))
      return std::move(*reading);
  return dropped.readingPastError().value_or(frontend::Reading());
}

llvm::Expected<Attempt> read(const frontend::Compilation &compilation,
                             frontend::Dependencies &dependencies) {
  Attempt attempt;
  LoweredFile &file = attempt.file;
  Program program;
  std::optional<std::string> mistake;
  const auto lower = [&](const frontend::ParsedAst &ast) {
    if (llvm::Error error = lower::lowerProgram(ast, compilation.library).moveInto(program))
      mistake = llvm::toString(std::move(error));
    else if (compilation.language == support::Language::Cuda)
      attempt.next = betterReading(ast.dropped, program);
  };
  if (llvm::Error error = frontend::parse(compilation, lower, &dependencies).moveInto(file.outcome))
    return error;
  if (mistake)
    return llvm::createStringError(*mistake);
  if (file.outcome.showsCxx20 && !file.outcome.errors.empty() &&
      llvm::none_of(compilation.flags,
                    [](llvm::StringRef flag) { return flag.starts_with("-std="); }))
    attempt.next = {.macros = {}, .architecture = {}, .isCxx20 = true};
  file.outcome.hasTooManyTemplates |= program.isCutShort;
  file.outline = link::outlineOf(program);
  file.hasKernelsOrLaunches = !file.outcome.launchTokens.empty() ||
                              !program.foreignLaunches.empty() ||
                              llvm::any_of(program.functions, isKernelOrLaunches);
  file.hasWholeFunction = llvm::any_of(program.functions, [](const Function &function) {
    return function.definition == Definition::Here;
  });
  std::set<SourceRange> kernels;
  for (const Function &function : program.functions)
    if (function.isKernel && function.definition == Definition::Here &&
        !function.droppedBody.isValid())
      kernels.insert(function.range);
  attempt.kernelsAndLaunches = kernels.size() + file.outcome.launchTokens.size();
  pack(std::move(program), file);
  return attempt;
}

} // namespace

Program LoweredFile::unpack() const {
  llvm::StringRef bytes = packedProgram;
  llvm::SmallVector<uint8_t, 0> unpacked;
  if (zstd::isAvailable()) {
    llvm::cantFail(zstd::decompress(llvm::arrayRefFromStringRef(bytes), unpacked, unpackedBytes));
    bytes = llvm::toStringRef(unpacked);
  }
  Program program = support::deserialize<Program>(bytes).value();
  program.files = files;
  return program;
}

llvm::Expected<LoweredFile> lowerFile(frontend::Compilation compilation,
                                      frontend::Dependencies &dependencies) {
  llvm::Expected<Attempt> best = read(compilation, dependencies);
  if (!best)
    return best.takeError();
  frontend::Reading chosen;
  for (frontend::Reading next = best->next;
       !next.isEmpty() && chosen.macros.size() < kMostChoices;) {
    next.applyTo(compilation);
    chosen.append(next);
    // Code for two architectures at once takes a list of them.
    compilation.isArchitectureGiven |= next.architecture.has_value();
    std::optional<Attempt> attempt = llvm::expectedToOptional(read(compilation, dependencies));
    if (!attempt)
      break;
    next = attempt->next;
    if (attempt->isBetterThan(*best)) {
      *best = std::move(*attempt);
      best->file.reading = chosen;
    }
  }
  return std::move(best->file);
}

} // namespace indexlint::engine
