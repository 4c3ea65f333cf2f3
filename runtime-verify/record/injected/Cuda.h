#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

// The parts of CUDA's driver API and of CUPTI that the recorder uses, so that it builds with no
// toolkit. The layouts are those of cuda.h and cupti_callbacks.h in CUDA 12 and 13.

namespace indexlint::record {

using Handle = void *;

enum class Domain : uint8_t { DriverApi = 1, Resource = 3 };

enum class Callback : uint16_t {
  ContextEnding = 2,
  ModuleLoaded = 6,
  ModuleUnloading = 7,
  Launch = 307,
  LaunchPerThread = 442,
  CooperativeLaunch = 477,
  CooperativeLaunchPerThread = 478,
  GraphLaunch = 514,
  GraphLaunchPerThread = 515,
  ConfiguredLaunch = 652,
  ConfiguredLaunchPerThread = 653,
};

struct ApiCall {
  uint32_t isReturning;
  const char *functionName;
  const void *parameters;
  const int *result;
  const char *kernelName;
};

struct LoadedModule {
  uint32_t id;
  size_t bytes;
  const char *image;
};

struct ResourceEvent {
  Handle context;
  Handle stream;
  const LoadedModule *module;
};

struct Shape {
  std::array<uint32_t, 3> grid;
  std::array<uint32_t, 3> block;
  uint32_t sharedBytes;
};

/// A cooperative launch has no `extra`.
struct LaunchParameters {
  Handle function;
  Shape shape;
  Handle stream;
  void **arguments;
  void **extra;
};

struct LaunchAttribute {
  static constexpr uint32_t kClusterExtents = 4;

  uint32_t id;
  alignas(uint64_t) std::array<uint32_t, 16> value;
};

struct LaunchConfiguration {
  Shape shape;
  Handle stream;
  const LaunchAttribute *attributes;
  uint32_t attributeCount;
};

struct ConfiguredLaunchParameters {
  const LaunchConfiguration *configuration;
  Handle function;
  void **arguments;
  void **extra;
};

/// Each function returns a `CUresult`.
struct DriverApi {
  static constexpr int kNotReady = 600;
  enum PointerAttribute : uint8_t {
    RangeStart = 11,
    RangeSize = 12,
    MappingSize = 18,
    MappingStart = 19
  };
  enum FunctionAttribute : uint8_t { MostThreads = 0, RequiredClusterWidth = 11 };

  /// Null if all were found, and else the name of one that was not.
  const char *bind();

  int (*kernelGetFunction)(Handle *function, Handle kernel);
  int (*funcGetParamInfo)(Handle function, size_t index, size_t *offset, size_t *bytes);
  int (*funcGetAttribute)(int *value, int attribute, Handle function);
  int (*funcGetModule)(Handle *module, Handle function);
  int (*moduleGetGlobal)(uint64_t *address, size_t *bytes, Handle module, const char *name);
  int (*pointerGetAttribute)(void *value, int attribute, uint64_t address);
  int (*exchangeCaptureMode)(int *mode);
  int (*streamIsCapturing)(Handle stream, int *status);
  int (*streamCreate)(Handle *stream, unsigned flags);
  int (*streamSynchronize)(Handle stream);
  int (*streamDestroy)(Handle stream);
  int (*eventCreate)(Handle *event, unsigned flags);
  int (*eventRecord)(Handle event, Handle stream);
  int (*eventQuery)(Handle event);
  int (*eventDestroy)(Handle event);
  int (*memcpyAsync)(void *to, uint64_t from, size_t bytes, Handle stream);
};

} // namespace indexlint::record
