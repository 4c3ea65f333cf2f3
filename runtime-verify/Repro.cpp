#include "runtime-verify/Repro.h"

#include "runtime-verify/compile/Excerpt.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace indexlint::runtime {
namespace {

using llvm::formatv;
using Fault = Replay::Fault;

// The prefix keeps these names clear of the user's.
constexpr llvm::StringLiteral kHelpers = R"(#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void repro_check(cudaError_t repro_status) {
  if (repro_status == cudaSuccess) return;
  fprintf(stderr, "%s\n", cudaGetErrorString(repro_status));
  exit(1);
}

template <typename repro_type> void repro_set(char *repro_bytes, repro_type repro_value) {
  memcpy(repro_bytes, &repro_value, sizeof repro_value);
}

template <typename repro_type> void repro_upload(char *repro_bytes, repro_type repro_value) {
  repro_check(cudaMemcpy(repro_bytes, &repro_value, sizeof repro_value, cudaMemcpyHostToDevice));
}

)";

bool isInSharedMemory(const Replay &replay) {
  return !replay.buffer || replay.buffers[*replay.buffer].space == MemorySpace::Shared;
}

std::string howToRun(const Replay &replay) {
  switch (replay.fault) {
  case Fault::OutOfBounds:
  case Fault::OutOfPart:
    // Without padding, an overrun into the next allocation goes unseen.
    return "compute-sanitizer --padding 65536 ./repro";
  case Fault::Misaligned:
  case Fault::InvalidPointer:
  case Fault::CopyOverrun:
  case Fault::RefusedLaunch:
    return "compute-sanitizer ./repro";
  case Fault::Race:
  case Fault::Overlap:
  case Fault::RepeatedWork:
    return isInSharedMemory(replay)
               ? "compute-sanitizer --tool racecheck ./repro"
               : "./repro (compute-sanitizer has no check for races in global memory)";
  case Fault::UnsetRead:
  case Fault::Unwritten:
    return "compute-sanitizer --tool initcheck ./repro";
  case Fault::WarpMask:
  case Fault::DivergentBarrier:
    return "compute-sanitizer --tool synccheck ./repro (which allows threads to end early)";
  case Fault::None:
    return "./repro (the launch is legal, so nothing faults)";
  }
  llvm_unreachable("every fault has a command");
}

void writePreamble(llvm::raw_ostream &out, const Finding &finding,
                   const frontend::Compilation &compilation) {
  std::string flags;
  std::string defines;
  for (llvm::StringRef flag : compilation.flags) {
    if (flag.consume_front("-D")) {
      const auto [name, value] = flag.split('=');
      defines += formatv("#define {0} {1}\n", name, flag.contains('=') ? value : "1");
    } else if (flag.consume_front("-isystem")) {
      flags += (" -isystem " + flag).str();
    } else if (flag.consume_front("-std=gnu") || flag.consume_front("-std=c")) {
      flags += (" -std=c" + flag).str();
    }
  }
  out << formatv("// {0}:{1}: {2} [{3}]\n", finding.place.file, finding.place.line, finding.message,
                 finding.rule)
      << formatv(
             "// Build: nvcc -arch={0} -G -rdc=true --expt-relaxed-constexpr{1} -o repro THIS.cu\n",
             compilation.architecture.name(), flags)
      << "// Run:   " << howToRun(finding.replay) << "\n"
      << "// Whatever the witness does not give is zero.\n\n"
      << defines;
}

std::string expressionOf(const Replay::Scalar &scalar) {
  if (scalar.buffer)
    return formatv("repro_buffer{0} + {1}", *scalar.buffer, static_cast<int64_t>(scalar.bits));
  const llvm::StringRef type = scalar.bytes == 1   ? "char"
                               : scalar.bytes == 2 ? "short"
                               : scalar.bytes == 4 ? "int"
                                                   : "long long";
  return formatv("({0}){1}", type, llvm::SignExtend64(scalar.bits, 8 * scalar.bytes));
}

std::string variableName(const Replay::Buffer &buffer) {
  constexpr llvm::StringLiteral kAnonymous = "(anonymous namespace)::";
  std::string name = llvm::demangle(buffer.linkName);
  for (size_t at = name.find(kAnonymous); at != std::string::npos; at = name.find(kAnonymous))
    name.erase(at, kAnonymous.size());
  return name;
}

bool isSetByHost(const Replay::Buffer &buffer) {
  return buffer.space != MemorySpace::Shared && buffer.space != MemorySpace::Local;
}

void writeBuffers(llvm::raw_ostream &out, const Replay &replay) {
  for (const auto &[index, buffer] : llvm::enumerate(replay.buffers)) {
    if (!isSetByHost(buffer))
      continue;
    out << formatv("  char *repro_buffer{0}; // {1}\n", index, buffer.name);
    if (!buffer.linkName.empty()) {
      out << formatv("  repro_check(cudaGetSymbolAddress((void **)&repro_buffer{0}, {1}));\n",
                     index, variableName(buffer));
      continue;
    }
    out << formatv("  repro_check(cudaMalloc(&repro_buffer{0}, {1}));\n", index, buffer.bytes);
    if (replay.fault != Fault::Unwritten || replay.buffer != index)
      out << formatv("  repro_check(cudaMemset(repro_buffer{0}, 0, {1}));\n", index, buffer.bytes);
  }
  for (const auto &[index, buffer] : llvm::enumerate(replay.buffers))
    for (const Replay::Scalar &scalar : buffer.contents)
      if (isSetByHost(buffer))
        out << formatv("  repro_upload(repro_buffer{0} + {1}, {2});\n", index, scalar.offset,
                       expressionOf(scalar));
}

void writeLaunch(llvm::raw_ostream &out, const Replay &replay, llvm::StringRef kernel) {
  std::string addresses;
  for (const auto &[index, argument] : llvm::enumerate(replay.arguments)) {
    out << formatv("  char repro_argument{0}[{1}] = {{}; // {2}\n", index,
                   std::max<uint64_t>(argument.bytes, 1), argument.name);
    for (const Replay::Scalar &scalar : argument.contents)
      out << formatv("  repro_set(repro_argument{0} + {1}, {2});\n", index, scalar.offset,
                     expressionOf(scalar));
    addresses += formatv("repro_argument{0}, ", index);
  }
  out << "  void *repro_arguments[] = {" << addresses << "nullptr};\n"
      << "  const void *repro_kernel = (const void *)" << kernel << ";\n";
  if (replay.optedInSharedBytes)
    out << formatv("  cudaFuncSetAttribute(repro_kernel, "
                   "cudaFuncAttributeMaxDynamicSharedMemorySize, {0});\n",
                   *replay.optedInSharedBytes);
  const auto dim3 = [](const Triple &extents) {
    return formatv("dim3({0}, {1}, {2})", extents[0], extents[1], extents[2]).str();
  };
  out << formatv(
             "  repro_check(cudaLaunchKernel(repro_kernel, {0}, {1}, repro_arguments, {2}, 0));\n",
             dim3(replay.grid), dim3(replay.block), replay.dynamicSharedBytes)
      << "  repro_check(cudaDeviceSynchronize());\n";
  if (replay.fault == Fault::Unwritten && replay.buffer)
    out << formatv("  char repro_element[{0}];\n  repro_check(cudaMemcpy(repro_element, "
                   "repro_buffer{1} + {2}, {0}, cudaMemcpyDeviceToHost));\n",
                   std::max(replay.elementBytes, 1U), *replay.buffer, replay.offset);
}

} // namespace

llvm::Expected<std::string> writeRepro(const Finding &finding,
                                       const frontend::Compilation &compilation) {
  llvm::Expected<Excerpt> excerpt = excerptKernel(compilation, finding.replay.kernelLinkName);
  if (!excerpt)
    return excerpt.takeError();
  std::string text;
  llvm::raw_string_ostream out(text);
  writePreamble(out, finding, compilation);
  out << excerpt->source << kHelpers << "int main() {\n";
  writeBuffers(out, finding.replay);
  writeLaunch(out, finding.replay, excerpt->kernel);
  out << "}\n";
  return text;
}

} // namespace indexlint::runtime
