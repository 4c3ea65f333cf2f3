#include "checks/frontend/precompile/LibraryOrder.h"

#include "llvm/ADT/STLExtras.h"

#include <array>

namespace indexlint::frontend {
namespace {

using llvm::StringRef;

/// The costliest first, since only what files begin with is shared.
constexpr auto kLibraries = std::to_array<llvm::StringLiteral>(
    {"cub/cub.cuh", "thrust/device_vector.h", "thrust/sort.h", "thrust/device_ptr.h",
     "cooperative_groups.h", "cooperative_groups/reduce.h", "iostream", "fstream", "sstream",
     "vector", "algorithm", "string", "math.h", "cmath"});

bool startsWithAny(StringRef name, std::initializer_list<StringRef> prefixes) {
  return llvm::any_of(prefixes, [&](StringRef prefix) { return name.starts_with(prefix); });
}

} // namespace

void LibraryOrder::noteSystemInclude(StringRef name) {
  if (const auto *known = llvm::find(kLibraries, name); known != kLibraries.end())
    ranks.insert(known - kLibraries.begin());
  // A framework such as PyTorch costs more than all of these, and is best shared where it stands.
  keepsOwnOrder |= name.contains('/') && !startsWithAny(name, {"sys/", "GL/", "cooperative_groups/",
                                                               "cub/", "cuda/", "thrust/"});
}

void LibraryOrder::noteMacro(StringRef name) {
  keepsOwnOrder |= startsWithAny(name.ltrim('_'), {"CCCL_", "CG_", "CUB_", "CUDA_NO_", "GLIBCXX_",
                                                   "LIBCPP_", "LIBCUDACXX_", "THRUST_"});
}

std::vector<std::string> LibraryOrder::spellings() const {
  std::vector<std::string> ordered;
  for (const size_t rank : keepsOwnOrder ? std::set<size_t>() : ranks)
    ordered.push_back("<" + kLibraries[rank].str() + ">");
  return ordered;
}

} // namespace indexlint::frontend
