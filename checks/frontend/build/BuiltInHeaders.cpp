#include "checks/frontend/build/BuiltInHeaders.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/Path.h"

extern "C" const char indexlintEmbeddedHeaders[];

namespace indexlint::frontend {
namespace {

/// Headers that only include another.
struct Alias {
  llvm::StringLiteral folder;
  /// Separated by spaces. One that ends with a slash stands for every header below it.
  llvm::StringLiteral names;
  llvm::StringLiteral text;
};

constexpr Alias kAliases[] = {
    {"cuda/",
     "builtin_types.h channel_descriptor.h cuda_device_runtime_api.h cuda_gl_interop.h "
     "cuda_occupancy.h cuda_profiler_api.h cuda_runtime_api.h "
     "device_atomic_functions.h device_double_functions.h device_functions.h "
     "device_launch_parameters.h device_types.h driver_functions.h host_defines.h library_types.h "
     "math_functions.h sm_20_atomic_functions.h sm_30_intrinsics.h sm_35_intrinsics.h "
     "sm_60_atomic_functions.h sm_61_intrinsics.h surface_types.h "
     "texture_indirect_functions.h texture_types.h vector_functions.h "
     "crt/host_defines.h",
     "#include <cuda_runtime.h>\n"},
    {"cuda/", "cuda_fp4.h cuda_fp6.h", "#include <cuda_fp8.h>\n"},
    {"cuda/", "cuda_pipeline_primitives.h", "#include <cuda_pipeline.h>\n"},
    {"cuda/", "cooperative_groups/", "#include <cooperative_groups.h>\n"},
    {"cuda/", "cuda/", "#include <__indexlint_libcudacxx.h>\n"},
    {"cuda/", "thrust/", "#include <__indexlint_thrust.h>\n"},
    {"cuda/", "cub/", "#include <__indexlint_cub.h>\n"},
    // Toolkits have dropped these.
    {"libraries/",
     "cuda_surface_types.h cuda_texture_types.h surface_functions.h texture_fetch_functions.h",
     "#include <cuda_runtime.h>\n"},
    {"libraries/", "ATen/cuda/CUDAContext.h",
     "#include <__indexlint_torch.h>\n#include <cublas_v2.h>\n"},
    {"libraries/", "cublas.h cublas_api.h cublasLt.h", "#include <cublas_v2.h>\n"},
    {"libraries/", "nvToolsExtCudaRt.h nvtx3/nvToolsExt.h nvtx3/nvToolsExtCudaRt.h",
     "#include <nvToolsExt.h>\n"},
    {"libraries/", "THC/THCDeviceUtils.cuh ATen/native/cuda/block_reduce.cuh",
     "#include <ATen/cuda/DeviceUtils.cuh>\n"},
    {"libraries/",
     "hip/hip_runtime_api.h hip/hip_common.h hip/device_functions.h hip/hip_vector_types.h",
     "#include <hip/hip_runtime.h>\n"},
    {"libraries/", "hip/hip_fp16.h", "#include <cuda_fp16.h>\n"},
    {"libraries/", "hip/hip_bf16.h", "#include <cuda_bf16.h>\n"},
    {"libraries/", "hip/hip_cooperative_groups.h", "#include <cooperative_groups.h>\n"},
    {"libraries/", "hipcub/", "#include <cub/cub.cuh>\nnamespace hipcub = cub;\n"},
    {"libraries/", "tvm/ffi/", "#include <__indexlint_ffi.h>\n"},
    {"libraries/", "ATen/ c10/ pybind11/ THC/ torch/", "#include <__indexlint_torch.h>\n"},
};

struct Contents {
  llvm::StringMap<llvm::StringRef> files;
  llvm::StringSet<> folders;
  /// The text of every header below a folder.
  llvm::StringMap<llvm::StringRef> families;

  Contents() {
    const char *entry = indexlintEmbeddedHeaders;
    while (entry[sizeof(uint32_t)] != '\0') {
      const llvm::StringRef name(entry + sizeof(uint32_t));
      const auto size = llvm::support::endian::read<uint32_t>(entry, llvm::endianness::native);
      const llvm::StringRef text(name.end() + 1, size);
      add(name, text);
      entry = text.end() + 1;
    }
    for (const Alias &alias : kAliases)
      for (const llvm::StringRef name : llvm::split(alias.names, ' '))
        add((alias.folder + name).str(), alias.text);
  }

  void add(llvm::StringRef path, llvm::StringRef text) {
    (path.ends_with('/') ? families : files)[path] = text;
    while (!path.empty())
      folders.insert(path = llvm::sys::path::parent_path(path));
  }

  std::optional<llvm::StringRef> familyOf(llvm::StringRef path) const {
    for (const auto &family : families)
      if (path.starts_with(family.first()))
        return family.second;
    return std::nullopt;
  }
};

const Contents &contents() {
  static const Contents instance;
  return instance;
}

} // namespace

bool isBuiltInFolder(llvm::StringRef path) {
  // libcu++'s headers have no extension, and all lie in <cuda/> or <cuda/std/>.
  if (path.starts_with("cuda/cuda/"))
    return path == "cuda/cuda/std";
  return contents().folders.contains(path) ||
         (contents().familyOf(path) && !llvm::sys::path::has_extension(path));
}

std::optional<llvm::StringRef> builtInHeader(llvm::StringRef path) {
  if (const auto file = contents().files.find(path); file != contents().files.end())
    return file->second;
  return isBuiltInFolder(path) ? std::nullopt : contents().familyOf(path);
}

} // namespace indexlint::frontend
