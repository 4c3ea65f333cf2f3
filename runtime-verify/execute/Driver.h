#pragma once

#include "llvm/Support/Error.h"

#include <cstddef>
#include <cstdint>

namespace indexlint::runtime {

/// The part of CUDA's driver API that is used, loaded at run time so that the program starts
/// without a driver. Every function returns a `CUresult`.
struct Driver {
  using Handle = void *;

  enum DeviceAttribute : uint8_t {
    Multiprocessors = 16,
    HasWatchdog = 17,
    MajorVersion = 75,
    MinorVersion = 76,
    MostSharedBytes = 97
  };
  enum FunctionAttribute : uint8_t {
    MaxThreads = 0,
    Registers = 4,
    MaxDynamicSharedBytes = 8,
    NonPortableClusterSize = 14
  };
  enum Result : uint16_t { InvalidValue = 1, OutOfResources = 701, InvalidClusterSize = 912 };
  enum JitOption : uint8_t {
    MaxRegisters = 0,
    ErrorLog = 5,
    ErrorLogBytes = 6,
    OptimisationLevel = 7
  };
  enum JitInput : uint8_t { PtxInput = 1 };

  /// Does not initialise the driver, so the process may still fork.
  static llvm::Expected<Driver> load();

  /// Such as "CUDA_ERROR_INVALID_VALUE (invalid argument)".
  std::string describe(int result) const;
  /// `action` goes on from "the driver cannot".
  llvm::Error check(int result, const llvm::Twine &action) const;

  int (*init)(unsigned flags);
  int (*getErrorName)(int result, const char **name);
  int (*getErrorString)(int result, const char **text);
  int (*deviceGet)(int *device, int ordinal);
  int (*deviceGetName)(char *name, int bytes, int device);
  int (*deviceGetAttribute)(int *value, int attribute, int device);
  int (*primaryCtxRetain)(Handle *context, int device);
  int (*ctxSetCurrent)(Handle context);
  int (*ctxSynchronize)();
  int (*linkCreate)(unsigned count, int *options, void **values, Handle *link);
  int (*linkAddData)(Handle link, int type, const void *data, size_t bytes, const char *name,
                     unsigned count, int *options, void **values);
  int (*linkComplete)(Handle link, void **image, size_t *bytes);
  int (*linkDestroy)(Handle link);
  int (*moduleLoadData)(Handle *module, const void *image);
  int (*moduleGetGlobal)(uint64_t *address, size_t *bytes, Handle module, const char *name);
  int (*moduleUnload)(Handle module);
  int (*moduleGetFunction)(Handle *function, Handle module, const char *name);
  int (*funcGetAttribute)(int *value, int attribute, Handle function);
  int (*funcSetAttribute)(Handle function, int attribute, int value);
  int (*maxActiveBlocks)(int *blocks, Handle function, int threads, size_t sharedBytes);
  int (*launchKernel)(Handle function, unsigned gridX, unsigned gridY, unsigned gridZ,
                      unsigned blockX, unsigned blockY, unsigned blockZ, unsigned sharedBytes,
                      Handle stream, void **arguments, void **extra);
  int (*memGetInfo)(size_t *free, size_t *total);
  int (*memAlloc)(uint64_t *address, size_t bytes);
  int (*memFree)(uint64_t address);
  int (*memsetD8)(uint64_t address, unsigned char value, size_t bytes);
  int (*memcpyHtoD)(uint64_t to, const void *from, size_t bytes);
  int (*memcpyDtoH)(void *to, uint64_t from, size_t bytes);
  int (*memcpyDtoD)(uint64_t to, uint64_t from, size_t bytes);
};

} // namespace indexlint::runtime
