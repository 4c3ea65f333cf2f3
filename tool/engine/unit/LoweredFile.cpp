#include "tool/engine/unit/LoweredFile.h"

#include "checks/lower/Lower.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Compression.h"

namespace indexlint::engine {
namespace {

namespace zstd = llvm::compression::zstd;

bool isKernelOrLaunches(const Function &function) {
  return (function.isKernel && function.definition != Definition::Library) ||
         llvm::any_of(function.nodes, [](const Node &node) { return node.op == Op::Launch; });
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

llvm::Expected<LoweredFile> lowerFile(const frontend::Compilation &compilation,
                                      frontend::Dependencies &dependencies) {
  Program program;
  std::optional<std::string> mistake;
  const auto lower = [&](const frontend::ParsedAst &ast) {
    if (llvm::Error error = lower::lowerProgram(ast, compilation.library).moveInto(program))
      mistake = llvm::toString(std::move(error));
  };
  LoweredFile file;
  if (llvm::Error error = frontend::parse(compilation, lower, &dependencies).moveInto(file.outcome))
    return error;
  if (mistake)
    return llvm::createStringError(*mistake);
  file.outline = link::outlineOf(program);
  file.hasKernelsOrLaunches = !file.outcome.launchTokens.empty() ||
                              !program.foreignLaunches.empty() ||
                              llvm::any_of(program.functions, isKernelOrLaunches);
  file.hasWholeFunction = llvm::any_of(program.functions, [](const Function &function) {
    return function.definition == Definition::Here;
  });
  pack(std::move(program), file);
  return file;
}

} // namespace indexlint::engine
