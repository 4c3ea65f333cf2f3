// What a PyTorch extension needs around its launches. A tensor is one pointer, and its methods are
// only declared: the analysis knows them by name.
#pragma once

// The real headers define this; a header that their version lacks must not bring in a second set.
#ifndef C10_EXPORT
#define C10_EXPORT

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <cuda_runtime.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <iostream>
#include <limits>
#include <map>
#include <numeric>
#include <sstream>
#include <unordered_map>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>
#include <mutex>

struct cublasContext;
struct THCState;

#define TORCH_VERSION_MAJOR 2
#define TORCH_VERSION_MINOR 5
#define TORCH_API
#define C10_HOST_DEVICE __host__ __device__
#define C10_DEVICE __device__
#define C10_WARP_SIZE 32
#define C10_LAUNCH_BOUNDS_1(threads) __launch_bounds__(threads)
#define C10_LAUNCH_BOUNDS_2(threads, blocks) __launch_bounds__(threads, blocks)
#define C10_LIKELY(condition) (condition)
#define C10_UNLIKELY(condition) (condition)
#define GPU_LAMBDA __host__ __device__

namespace c10 {

[[noreturn]] void __fail();
// What a failed comparison streams its message to, and then stops the program.
struct LogMessageFatal {
  [[noreturn]] ~LogMessageFatal();
  template <class T> LogMessageFatal &operator<<(const T &);
};

#if __cplusplus >= 201703L
using std::nullopt;
using std::optional;
#endif

#define __FLOAT16(Name, Native)                                                                 \
  struct alignas(2) Name {                                                                      \
    unsigned short x;                                                                           \
    Name() = default;                                                                           \
    C10_HOST_DEVICE Name(float value) : x(__builtin_bit_cast(unsigned short, Native(value))) {} \
    C10_HOST_DEVICE Name(const Native &value) : x(__builtin_bit_cast(unsigned short, value)) {} \
    C10_HOST_DEVICE operator Native() const { return __builtin_bit_cast(Native, x); }           \
    C10_HOST_DEVICE operator float() const { return __builtin_bit_cast(Native, x); }            \
    C10_HOST_DEVICE Name operator-() const { return -float(*this); }                            \
    __FLOAT16_OPERATOR(Name, +)                                                                 \
    __FLOAT16_OPERATOR(Name, -)                                                                 \
    __FLOAT16_OPERATOR(Name, *) __FLOAT16_OPERATOR(Name, /) __FLOAT16_RELATION(Name, ==)        \
        __FLOAT16_RELATION(Name, !=) __FLOAT16_RELATION(Name, <) __FLOAT16_RELATION(Name, <=)   \
            __FLOAT16_RELATION(Name, >) __FLOAT16_RELATION(Name, >=)                            \
  };
// These match exactly, so they are chosen over both float's operators and the native type's.
#define __FLOAT16_OPERATOR(Name, symbol)                                                           \
  friend C10_HOST_DEVICE Name operator symbol(const Name &a, const Name &b) {                      \
    return float(a) symbol float(b);                                                               \
  }                                                                                                \
  template <class T> friend C10_HOST_DEVICE __mixed<Name, T> operator symbol(const Name &a, T b) { \
    return float(a) symbol b;                                                                      \
  }                                                                                                \
  template <class T> friend C10_HOST_DEVICE __mixed<Name, T> operator symbol(T a, const Name &b) { \
    return a symbol float(b);                                                                      \
  }                                                                                                \
  C10_HOST_DEVICE Name &operator symbol## = (float b) { return *this = float(*this) symbol b; }
#define __FLOAT16_RELATION(Name, symbol)                                                    \
  friend C10_HOST_DEVICE bool operator symbol(const Name &a, const Name &b) {               \
    return float(a) symbol float(b);                                                        \
  }                                                                                         \
  template <class T, class = __mixed<Name, T>> friend C10_HOST_DEVICE bool operator symbol( \
      const Name &a, T b) {                                                                 \
    return float(a) symbol b;                                                               \
  }                                                                                         \
  template <class T, class = __mixed<Name, T>> friend C10_HOST_DEVICE bool operator symbol( \
      T a, const Name &b) {                                                                 \
    return a symbol float(b);                                                               \
  }
template <class Small, class T>
using __mixed = typename std::enable_if<
    std::is_arithmetic<T>::value,
    typename std::conditional<std::is_integral<T>::value, Small, T>::type>::type;
__FLOAT16(Half, __half)
__FLOAT16(BFloat16, __nv_bfloat16)
#undef __FLOAT16
#undef __FLOAT16_OPERATOR
#undef __FLOAT16_RELATION

#define __FLOAT8(Name)                                \
  struct Name {                                       \
    uint8_t x;                                        \
    struct from_bits_t {};                            \
    static constexpr from_bits_t from_bits() { return {}; } \
    Name() = default;                                 \
    C10_HOST_DEVICE constexpr Name(uint8_t bits, from_bits_t) : x(bits) {} \
    C10_HOST_DEVICE Name(float);                      \
    C10_HOST_DEVICE operator float() const;           \
  };
__FLOAT8(Float8_e5m2)
__FLOAT8(Float8_e4m3fn)
__FLOAT8(Float8_e5m2fnuz)
__FLOAT8(Float8_e4m3fnuz)
__FLOAT8(Float8_e8m0fnu)
#undef __FLOAT8

enum class ScalarType : int8_t {
  Byte,
  Char,
  Short,
  Int,
  Long,
  Half,
  Float,
  Double,
  ComplexHalf,
  ComplexFloat,
  ComplexDouble,
  Bool,
  QInt8,
 QUInt8,
 QInt32,
  BFloat16,
  Float8_e5m2 = 23,
  Float8_e4m3fn,
 Float8_e5m2fnuz,
 Float8_e4m3fnuz,
 UInt16,
 UInt32,
 UInt64,
  Float8_e8m0fnu = 44,
  Float4_e2m1fn_x2,
  Undefined
};
enum class DeviceType : int8_t { CPU, CUDA, COMPILE_TIME_MAX_DEVICE_TYPES = 21 };
enum class Layout : int8_t { Strided, Sparse };
enum class MemoryFormat : int8_t { Contiguous, Preserve, ChannelsLast, ChannelsLast3d };
typedef int8_t DeviceIndex;

constexpr ScalarType kByte = ScalarType::Byte, kChar = ScalarType::Char, kShort = ScalarType::Short,
                     kInt = ScalarType::Int, kLong = ScalarType::Long, kHalf = ScalarType::Half,
                     kFloat = ScalarType::Float, kDouble = ScalarType::Double,
                     kBool = ScalarType::Bool, kBFloat16 = ScalarType::BFloat16,
                     kComplexFloat = ScalarType::ComplexFloat,
                     kComplexDouble = ScalarType::ComplexDouble,
                     kFloat8_e4m3fn = ScalarType::Float8_e4m3fn,
                     kFloat8_e5m2 = ScalarType::Float8_e5m2, kUInt8 = kByte, kInt8 = kChar,
                     kInt16 = kShort, kInt32 = kInt, kInt64 = kLong, kFloat16 = kHalf,
                     kFloat32 = kFloat, kFloat64 = kDouble, kF16 = kHalf, kF32 = kFloat,
                     kI32 = kInt, kI64 = kLong, kU8 = kByte, kI8 = kChar, kI16 = kShort, kF64 = kDouble, kUInt16 = ScalarType::UInt16, kUInt32 = ScalarType::UInt32, kUInt64 = ScalarType::UInt64;
constexpr DeviceType kCPU = DeviceType::CPU, kCUDA = DeviceType::CUDA;
constexpr Layout kStrided = Layout::Strided;

const char *toString(ScalarType);
size_t elementSize(ScalarType);

template <ScalarType> struct __type_of {
  typedef void type;
};
template <class> struct CppTypeToScalarType;
#define __SCALAR(name, T)                          \
  template <> struct __type_of<ScalarType::name> { \
    typedef T type;                                \
  };                                               \
  template <> struct CppTypeToScalarType<T>        \
      : std::integral_constant<ScalarType, ScalarType::name> {};
__SCALAR(Byte, uint8_t)
__SCALAR(Char, int8_t)
__SCALAR(Short, int16_t)
__SCALAR(Int, int)
__SCALAR(Long, int64_t)
__SCALAR(Half, Half)
__SCALAR(Float, float)
__SCALAR(Double, double)
__SCALAR(Bool, bool)
__SCALAR(BFloat16, BFloat16)
__SCALAR(Float8_e5m2, Float8_e5m2)
__SCALAR(Float8_e4m3fn, Float8_e4m3fn)
__SCALAR(Float8_e5m2fnuz, Float8_e5m2fnuz)
__SCALAR(Float8_e4m3fnuz, Float8_e4m3fnuz)
__SCALAR(Float8_e8m0fnu, Float8_e8m0fnu)
__SCALAR(UInt16, uint16_t)
__SCALAR(UInt32, uint32_t)
__SCALAR(UInt64, uint64_t)
#undef __SCALAR

struct Device {
  Device(DeviceType, DeviceIndex = -1);
  Device(const char *);
  DeviceType type() const;
  DeviceIndex index() const;
  std::string str() const;
  bool has_index() const, is_cuda() const,
      is_cpu() const, operator==(const Device &) const, operator!=(const Device &) const;
  int8_t __type, __index;
};

std::string DeviceTypeName(DeviceType, bool isLowerCase = false);
constexpr int COMPILE_TIME_MAX_DEVICE_TYPES = 21;

struct Scalar {
  template <class T, class = typename std::enable_if<std::is_arithmetic<T>::value>::type> Scalar(T);
  template <class T> T to() const;
  double toDouble() const;
  float toFloat() const;
  int toInt() const;
  int64_t toLong() const;
};

template <class T> class ArrayRef {
public:
  ArrayRef();
  ArrayRef(const T &);
  ArrayRef(const T *, size_t);
  ArrayRef(const std::initializer_list<T> &);
  ArrayRef(const std::vector<T> &);
  template <size_t Size> ArrayRef(const std::array<T, Size> &);
  size_t size() const;
  bool empty() const,
      equals(ArrayRef) const, operator==(ArrayRef) const, operator!=(ArrayRef) const;
  const T &operator[](size_t) const, &at(size_t) const, &front() const, &back() const,
      *data() const, *begin() const, *end() const;
  ArrayRef slice(size_t, size_t = 0) const;
  std::vector<T> vec() const;

private:
  const T *__first;
  size_t __size;
};
typedef ArrayRef<int64_t> IntArrayRef, IntList, IntHeaderOnlyArrayRef;

struct TensorOptions {
  TensorOptions();
  TensorOptions(ScalarType);
  TensorOptions(Device);
  TensorOptions(DeviceType);
  TensorOptions dtype(ScalarType) const, device(Device) const,
      device(DeviceType, DeviceIndex) const, layout(Layout) const,
      memory_format(MemoryFormat) const, requires_grad(bool) const, pinned_memory(bool) const;
  template <class T> TensorOptions dtype() const;
  ScalarType dtype() const;
  Device device() const;
  template <class T> TensorOptions dtype(std::optional<T>) const;
  TensorOptions device_index(DeviceIndex) const;

  // These lie where they do in the real one.
  uint16_t __device, __type, __format;
};
std::ostream &operator<<(std::ostream &, const TensorOptions &), &operator<<(std::ostream &, ScalarType), &operator<<(std::ostream &, Device), &operator<<(std::ostream &, IntArrayRef);
template <class... Arguments> std::string str(const Arguments &...);
struct Error : std::exception {};
bool isFloatingType(ScalarType), isIntegralType(ScalarType, bool includeBool);
typedef std::string_view string_view;
template <class T, unsigned Size = 0> using SmallVector = std::vector<T>;
typedef std::vector<int64_t> DimVector;
typedef std::optional<IntArrayRef> OptionalIntArrayRef;

template <class T> struct integer_range {
  struct iterator {
    T value;
    constexpr T operator*() const { return value; }
    constexpr iterator &operator++() { return ++value, *this; }
    constexpr bool operator!=(const iterator &other) const { return value < other.value; }
  } first, last;
  constexpr iterator begin() const { return first; }
  constexpr iterator end() const { return last; }
};
template <class T> constexpr integer_range<T> irange(T end) { return {{0}, {end}}; }
template <class Begin, class T> constexpr integer_range<T> irange(Begin begin, T end) { return {{static_cast<T>(begin)}, {end}}; }
TensorOptions dtype(ScalarType), device(Device), requires_grad(bool = true);

struct DeviceGuard {
  template <class... Arguments> DeviceGuard(const Arguments &...);
};
typedef DeviceGuard OptionalDeviceGuard, NoGradGuard;

namespace cuda {
struct CUDAStream {
  operator cudaStream_t() const;
  cudaStream_t stream() const;
  void synchronize() const;
};
typedef DeviceGuard CUDAGuard, OptionalCUDAGuard, CUDAStreamGuard;
CUDAStream getCurrentCUDAStream(DeviceIndex = -1), getDefaultCUDAStream(DeviceIndex = -1);
DeviceIndex current_device(), device_count();
void set_device(DeviceIndex), device_synchronize(), setCurrentCUDAStream(CUDAStream);
cudaError_t MaybeSetDevice(DeviceIndex), SetDevice(DeviceIndex), GetDevice(DeviceIndex *);
CUDAStream getStreamFromPool(bool isHighPriority = false, DeviceIndex = -1);
} // namespace cuda

} // namespace c10

namespace at {

using namespace c10;

template <class T> struct DefaultPtrTraits {
  typedef T *PtrType;
};
template <class T> struct RestrictPtrTraits {
  typedef T *__restrict__ PtrType;
};

// Laid out as the real ones are, and with bodies for a run to use.
#define __ACCESSOR_METHODS                                                                   \
  C10_HOST_DEVICE Index size(Index axis) const { return __sizes[axis]; }                     \
  C10_HOST_DEVICE Index stride(Index axis) const { return __strides[axis]; }                 \
  C10_HOST_DEVICE T *data() const { return __data; }                                         \
  C10_HOST_DEVICE typename __row<T, Rank, Traits, Index>::type operator[](Index at) const { \
    return __row<T, Rank, Traits, Index>::at(__data + at * __strides[0], __sizes + 1, __strides + 1); \
  }
template <class T, size_t Rank, template <class> class Traits, class Index> struct __row;
template <class T, size_t Rank, template <class> class Traits = DefaultPtrTraits, class Index = int64_t>
struct TensorAccessor {
  __ACCESSOR_METHODS
  T *__data;
  const Index *__sizes, *__strides;
};
template <class T, size_t Rank, template <class> class Traits, class Index> struct __row {
  typedef TensorAccessor<T, Rank - 1, Traits, Index> type;
  static C10_HOST_DEVICE type at(T *data, const Index *sizes, const Index *strides) { return {data, sizes, strides}; }
};
template <class T, template <class> class Traits, class Index> struct __row<T, 1, Traits, Index> {
  typedef T &type;
  static C10_HOST_DEVICE type at(T *data, const Index *, const Index *) { return *data; }
};
template <class T, size_t Rank, template <class> class Traits = DefaultPtrTraits, class Index = int64_t>
struct GenericPackedTensorAccessor {
  __ACCESSOR_METHODS
  T *__data;
  Index __sizes[Rank], __strides[Rank];
};
#undef __ACCESSOR_METHODS
template <class T, size_t Rank, template <class> class Traits = DefaultPtrTraits,
          class Index = int64_t> using PackedTensorAccessor =
    GenericPackedTensorAccessor<T, Rank, Traits, Index>;
template <class T, size_t Rank,
          template <class> class Traits = DefaultPtrTraits> using PackedTensorAccessor32 =
    GenericPackedTensorAccessor<T, Rank, Traits, int32_t>;
template <class T, size_t Rank,
          template <class> class Traits = DefaultPtrTraits> using PackedTensorAccessor64 =
    GenericPackedTensorAccessor<T, Rank, Traits, int64_t>;

struct DeprecatedTypeProperties {
  operator ScalarType() const;
  operator TensorOptions() const;
  ScalarType scalarType() const;
  bool is_cuda() const;
  template <class T> bool operator==(const T &) const;
  template <class T> bool operator!=(const T &) const;
  std::string toString() const;

  uint16_t __type;
};

class Tensor;
typedef std::tuple<Tensor, Tensor> __pair;

namespace indexing {
constexpr std::nullptr_t None = nullptr;
constexpr struct EllipsisIndexType {} Ellipsis{};
struct Slice {
  template <class... Ends> Slice(const Ends &...);
};
struct TensorIndex {
  template <class T> TensorIndex(const T &);
};
} // namespace indexing

class Tensor {
public:
  Tensor();
  Tensor(const Tensor &);
  ~Tensor();
  Tensor &operator=(const Tensor &);
  Tensor &operator=(const Scalar &);

  template <class T> T *data_ptr() const;
  template <class T> T *mutable_data_ptr() const;
  template <class T> const T *const_data_ptr() const;
  template <class T> T *data() const;
  void *data_ptr() const;
  void *mutable_data_ptr() const;
  const void *const_data_ptr() const;

  int64_t numel() const, dim() const, ndimension() const, size(int64_t axis) const,
      stride(int64_t axis) const, element_size() const, storage_offset() const, get_device() const, get_device_index() const;
  size_t nbytes() const, itemsize() const;
  IntArrayRef sizes() const, strides() const;
  ScalarType scalar_type() const, dtype() const;
  DeprecatedTypeProperties &type() const;
  TensorOptions options() const;
  Device device() const;
  MemoryFormat suggest_memory_format() const;
  template <class... Arguments> Tensor to(std::initializer_list<Device>, const Arguments &...) const;
  bool is_non_overlapping_and_dense() const, is_sparse() const, is_complex() const, defined() const, is_cuda() const, is_cpu() const, is_floating_point() const,
      requires_grad() const, is_contiguous(MemoryFormat = MemoryFormat::Contiguous) const,
      is_same_size(const Tensor &) const;
  template <class T> T item() const;
  Scalar item() const;

  template <class T, size_t Rank> TensorAccessor<T, Rank> accessor() const;
  template <class T, size_t Rank, template <class> class Traits = DefaultPtrTraits,
            class Index = int64_t> PackedTensorAccessor<T, Rank, Traits, Index>
  packed_accessor() const;
  template <class T, size_t Rank,
            template <class> class Traits = DefaultPtrTraits> PackedTensorAccessor32<T, Rank,
                                                                                     Traits>
  packed_accessor32() const;
  template <class T, size_t Rank,
            template <class> class Traits = DefaultPtrTraits> PackedTensorAccessor64<T, Rank,
                                                                                     Traits>
  packed_accessor64() const;

  Tensor contiguous(MemoryFormat = MemoryFormat::Contiguous) const;
  Tensor operator[](int64_t) const, operator-() const;

  #include "__indexlint_torch_methods.h"
  Tensor index(std::initializer_list<indexing::TensorIndex>) const;
  template <class Value> Tensor &index_put_(std::initializer_list<indexing::TensorIndex>, const Value &);
  Tensor min() const, max() const;
  std::tuple<Tensor, Tensor> min(int64_t axis, bool keep = false) const,
      max(int64_t axis, bool keep = false) const,
      sort(int64_t axis = -1, bool descending = false) const;

private:
  void *__shared;
};
typedef Tensor TensorBase;
typedef ArrayRef<Tensor> TensorList;

#define __OPERATOR(symbol)                                \
  Tensor operator symbol(const Tensor &, const Tensor &), \
  operator symbol(const Tensor &, const Scalar &),        \
  operator symbol(const Scalar &, const Tensor &);        \
  template <class T> Tensor &operator symbol## = (Tensor &, const T &);
__OPERATOR(+)
__OPERATOR(-)
__OPERATOR(*)
__OPERATOR(/)
__OPERATOR(%)
__OPERATOR(&)
__OPERATOR(|)
#undef __OPERATOR
#define __OPERATOR(symbol) Tensor operator symbol(const Tensor &, const Tensor &), operator symbol(const Tensor &, const Scalar &);
__OPERATOR(==)
__OPERATOR(!=)
__OPERATOR(<)
__OPERATOR(<=)
__OPERATOR(>)
__OPERATOR(>=)
#undef __OPERATOR

Tensor empty(IntArrayRef shape, TensorOptions = {}),
    empty(IntArrayRef shape, TensorOptions, MemoryFormat),
    zeros(IntArrayRef shape, TensorOptions = {}), ones(IntArrayRef shape, TensorOptions = {}),
    rand(IntArrayRef shape, TensorOptions = {}), randn(IntArrayRef shape, TensorOptions = {}),
    full(IntArrayRef shape, const Scalar &, TensorOptions = {}),
    from_blob(void *, IntArrayRef shape, TensorOptions = {}),
    from_blob(void *, IntArrayRef shape, IntArrayRef strides, TensorOptions = {}),
    from_blob(void *, IntArrayRef shape, IntArrayRef strides, std::function<void(void *)> deleter, TensorOptions = {}),
    cat(TensorList, int64_t axis = 0),
    stack(TensorList, int64_t axis = 0);
int64_t numel(const Tensor &);
template <class T> struct numeric_limits {
  static C10_HOST_DEVICE T lowest(), max(), lower_bound(), upper_bound();
};
template <class... Arguments> Tensor arange(const Scalar &, const Arguments &...);

#include "__indexlint_torch_functions.h"
template <class... Arguments> __pair _unique(const Tensor &, const Arguments &...);
template <class... Arguments> std::tuple<Tensor, Tensor, Tensor> unique_dim(const Tensor &, const Arguments &...);
template <class... Arguments> std::tuple<Tensor, Tensor, Tensor> unique_consecutive(const Tensor &, const Arguments &...);
Tensor max(const Tensor &), min(const Tensor &), max(const Tensor &, const Tensor &), min(const Tensor &, const Tensor &);
__pair max(const Tensor &, int64_t axis, bool keep = false), min(const Tensor &, int64_t axis, bool keep = false);
template <class T> Tensor tensor(std::initializer_list<T>, TensorOptions = {});
template <class T> Tensor tensor(const T &, TensorOptions = {});
template <class... Arguments> Tensor randperm(int64_t, const Arguments &...);
template <class... Arguments> Tensor eye(int64_t, const Arguments &...);
template <class... Arguments> Tensor linspace(const Scalar &, const Arguments &...);
Tensor empty_strided(IntArrayRef shape, IntArrayRef strides, TensorOptions = {}), scalar_tensor(const Scalar &, TensorOptions = {});
std::ostream &operator<<(std::ostream &, const Tensor &), &operator<<(std::ostream &, const DeprecatedTypeProperties &);
Device device_of(const Tensor &);

struct TensorArg {
  TensorArg(const Tensor &, const char *name, int position);
  void *__tensor;
};
typedef TensorArg TensorGeometryArg;
typedef const char *CheckedFrom;
void checkAllSameGPU(CheckedFrom, ArrayRef<TensorArg>), checkAllSameType(CheckedFrom, ArrayRef<TensorArg>),
    checkAllContiguous(CheckedFrom, ArrayRef<TensorArg>), checkAllSameNumel(CheckedFrom, ArrayRef<TensorArg>),
    checkAllSameSize(CheckedFrom, ArrayRef<TensorArg>), checkAllDefined(CheckedFrom, ArrayRef<TensorArg>),
    checkContiguous(CheckedFrom, const TensorArg &), checkDefined(CheckedFrom, const TensorArg &),
    checkDim(CheckedFrom, const TensorArg &, int64_t), checkDimRange(CheckedFrom, const TensorArg &, int64_t, int64_t),
    checkSize(CheckedFrom, const TensorArg &, IntArrayRef), checkSize(CheckedFrom, const TensorArg &, int64_t axis, int64_t size),
    checkNumel(CheckedFrom, const TensorArg &, int64_t), checkScalarType(CheckedFrom, const TensorArg &, ScalarType),
    checkScalarTypes(CheckedFrom, const TensorArg &, ArrayRef<ScalarType>),
    check_dim_size(const Tensor &, int64_t rank, int64_t axis, int64_t size);
typedef void __comparison(CheckedFrom, const TensorArg &, const TensorArg &);
__comparison checkSameDim, checkSameSize, checkSameNumel, checkSameType, checkSameGPU;

struct Context {
  void alertNotDeterministic(string_view);
  ::THCState *lazyInitCUDA();
  bool deterministicAlgorithms() const, allowTF32CuBLAS() const;
};
Context &globalContext();

struct PhiloxCudaState {
  union { uint64_t val; int64_t *ptr; } seed_, offset_;
  uint32_t offset_intragraph_;
  bool captured_;
};
struct CUDAGeneratorImpl {
  std::mutex mutex_;
  PhiloxCudaState philox_cuda_state(uint64_t increment);
  std::pair<uint64_t, uint64_t> philox_engine_inputs(uint64_t increment);
};
struct Generator {
  std::mutex &mutex() const;
  template <class T> T *get() const;
};
template <class T> T *get_generator_or_default(const std::optional<Generator> &, const Generator &);
template <class T> T *check_generator(const std::optional<Generator> &);

template <class T> using opmath_type =
    typename std::conditional<std::is_class<T>::value, float, T>::type;
template <class T, bool IsCuda> using acc_type =
    typename std::conditional<std::is_integral<T>::value, int64_t, opmath_type<T>>::type;

template <class T> C10_HOST_DEVICE T ceil_div(T a, T b) { return (a + b - 1) / b; }

namespace cuda {
using namespace c10::cuda;
cudaDeviceProp *getCurrentDeviceProperties(), *getDeviceProperties(DeviceIndex);
int warp_size();
::cublasContext *getCurrentCUDABlasHandle();
namespace philox {
C10_HOST_DEVICE std::tuple<uint64_t, uint64_t> unpack(PhiloxCudaState);
} // namespace philox
namespace detail {
constexpr int CUDA_NUM_THREADS = 1024, MAX_TENSORINFO_DIMS = 25;
int GET_BLOCKS(int64_t count, int64_t threads = CUDA_NUM_THREADS);
const Generator &getDefaultCUDAGenerator(DeviceIndex = -1);
bool canUse32BitIndexMath(const Tensor &, int64_t most = INT32_MAX);
template <class T, class Index> struct TensorInfo {
  void reduceDim(int axis);
  int collapseDims(int excluded = -1);
  C10_HOST_DEVICE bool isContiguous() const { return dims == 1 && strides[0] == 1; }
  T *data;
  Index sizes[MAX_TENSORINFO_DIMS], strides[MAX_TENSORINFO_DIMS];
  int dims;
};
template <class T, class Index> TensorInfo<T, Index> getTensorInfo(const Tensor &);
template <class T, class Index, int Rank> struct IndexToOffset {
  static C10_HOST_DEVICE Index get(Index linear, const TensorInfo<T, Index> &info) {
    Index offset = 0;
    for (int axis = info.dims - 1; axis > 0; linear /= info.sizes[axis--])
      offset += linear % info.sizes[axis] * info.strides[axis];
    return offset + linear * info.strides[0];
  }
};
} // namespace detail
template <class T> C10_HOST_DEVICE T ATenCeilDiv(T a, T b) { return (a + b - 1) / b; }
} // namespace cuda

} // namespace at

namespace torch {
using namespace at;
typedef at::ScalarType Dtype;
namespace cuda = at::cuda;
namespace indexing = at::indexing;
namespace headeronly = c10;
// The stable ABI has the same operators, with each option on its own.
namespace stable {
using namespace at;
Tensor empty(IntArrayRef shape, std::optional<ScalarType> = {}, std::optional<Layout> = {}, std::optional<Device> = {},
             std::optional<bool> isPinned = {}, std::optional<MemoryFormat> = {});
Tensor new_empty(const Tensor &, IntArrayRef shape, std::optional<ScalarType> = {}),
    new_zeros(const Tensor &, IntArrayRef shape, std::optional<ScalarType> = {}), view(const Tensor &, IntArrayRef shape),
    contiguous(const Tensor &, MemoryFormat = MemoryFormat::Contiguous), &copy_(Tensor &, const Tensor &, bool = false);
namespace accelerator {
using c10::DeviceGuard;
using c10::DeviceIndex;
} // namespace accelerator
} // namespace stable
} // namespace torch

#ifdef __CUDA__
template <class T, class Value> __device__ T gpuAtomicAdd(T *address, Value value) {
  if constexpr (std::is_arithmetic_v<T>) return __atomic_fetch_add(address, T(value), __ATOMIC_RELAXED);
  else return atomicAdd(address, T(value));
}
template <class T, class Value> __device__ void gpuAtomicAddNoReturn(T *address, Value value) { gpuAtomicAdd(address, value); }
#define __ATOMIC(name) template <class T, class Value> __device__ T name(T *address, Value value);
__ATOMIC(gpuAtomicMax)
__ATOMIC(gpuAtomicMin)
__ATOMIC(gpuAtomicMul)
#undef __ATOMIC
namespace c10 {
struct FatalMessage : std::ostringstream { [[noreturn]] ~FatalMessage() { __builtin_trap(); } };
} // namespace c10
#ifndef LOG
#define __LOG_INFO std::cerr
#define __LOG_WARNING std::cerr
#define __LOG_ERROR std::cerr
#define __LOG_FATAL c10::FatalMessage()
#define LOG(level) __LOG_##level
#endif
namespace at { namespace native {
template <class T, class Index> __device__ void fastAtomicAdd(T *tensor, Index index, Index, T value, bool) { gpuAtomicAdd(tensor + index, value); }
} }
// Extensions wrap these for `Half` even where the architecture no longer has them.
template <class... None> __device__ __half __shfl_up(__half, unsigned, int = 32, None...);
template <class... None> __device__ __half __shfl_down(__half, unsigned, int = 32, None...);
// Only PyTorch's header of atomics has these, so as templates they yield to an extension's own.
template <class... None> __device__ c10::Half atomicAdd(c10::Half *address, c10::Half value, None...) {
  return atomicAdd((__half *)address, value.operator __half());
}
template <class... None> __device__ c10::BFloat16 atomicAdd(c10::BFloat16 *address, c10::BFloat16 value, None...) {
  return atomicAdd((__nv_bfloat16 *)address, value.operator __nv_bfloat16());
}
__device__ inline c10::Half __ldg(const c10::Half *from) { return *from; }
__device__ inline c10::BFloat16 __ldg(const c10::BFloat16 *from) { return *from; }
#endif

// A check's message is dropped: it is built only when the program is about to stop.
#define TORCH_CHECK(condition, ...) \
  if (!(condition)) {               \
    ::c10::__fail();                \
  }
#define TORCH_CHECK_VALUE TORCH_CHECK
#define TORCH_CHECK_NOT_IMPLEMENTED TORCH_CHECK
#define TORCH_INTERNAL_ASSERT_DEBUG_ONLY TORCH_CHECK
#define STD_TORCH_CHECK TORCH_CHECK
#define STD_TORCH_CHECK_NOT_IMPLEMENTED TORCH_CHECK
#define TORCH_CHECK_TYPE TORCH_CHECK
#define TORCH_CHECK_INDEX TORCH_CHECK
#define TORCH_INTERNAL_ASSERT TORCH_CHECK
#define AT_ASSERT TORCH_CHECK
#define AT_ASSERTM TORCH_CHECK
#define AT_CHECK TORCH_CHECK
#define __INDEXLINT_COMPARE(condition) while (!(condition)) ::c10::LogMessageFatal()
#define TORCH_CHECK_EQ(a, b) __INDEXLINT_COMPARE((a) == (b))
#define TORCH_CHECK_NE(a, b) __INDEXLINT_COMPARE((a) != (b))
#define TORCH_CHECK_LT(a, b) __INDEXLINT_COMPARE((a) < (b))
#define TORCH_CHECK_LE(a, b) __INDEXLINT_COMPARE((a) <= (b))
#define TORCH_CHECK_GT(a, b) __INDEXLINT_COMPARE((a) > (b))
#define TORCH_CHECK_GE(a, b) __INDEXLINT_COMPARE((a) >= (b))
#define AT_ERROR(...) ::c10::__fail()
#define TORCH_WARN(...) static_cast<void>(0)
#define TORCH_WARN_ONCE TORCH_WARN
#define C10_CUDA_CHECK(call) static_cast<void>(call)
#define AT_CUDA_CHECK C10_CUDA_CHECK
#define STD_CUDA_CHECK C10_CUDA_CHECK
#define STD_CUDA_KERNEL_LAUNCH_CHECK C10_CUDA_KERNEL_LAUNCH_CHECK
#define TORCH_ERROR_CODE_CHECK C10_CUDA_CHECK
int32_t aoti_torch_get_current_cuda_stream(int32_t device, void **stream);
#define THCudaCheck C10_CUDA_CHECK
// Gone since PyTorch 1.11. As templates they yield to an extension's own.
template <class... None> void *THCudaMalloc(THCState *, size_t, None...);
template <class... None> void THCudaFree(THCState *, void *, None...);
template <class T, class... None> __host__ __device__ T THCCeilDiv(T a, T b, None...) { return (a + b - 1) / b; }
#define C10_CUDA_KERNEL_LAUNCH_CHECK() static_cast<void>(0)
#define TORCH_CUDABLAS_CHECK C10_CUDA_CHECK
#define C10_UNUSED [[maybe_unused]]
#define C10_RESTRICT __restrict__
#define C10_ALWAYS_INLINE inline
#define C10_STRINGIZE(text) #text
#define CUDA_KERNEL_ASSERT(condition) assert(condition)

#define __INDEXLINT_DISPATCH_CASE(alias, scalar, ...)      \
  case scalar: {                                           \
    using alias = typename ::c10::__type_of<scalar>::type; \
    return __VA_ARGS__();                                  \
  }
#define AT_DISPATCH_CASE(scalar, ...) __INDEXLINT_DISPATCH_CASE(scalar_t, scalar, __VA_ARGS__)
#define AT_DISPATCH_SWITCH(type, name, ...)                                                  \
  [&] {                                                                                      \
    switch (static_cast<::c10::ScalarType>(type)) { __VA_ARGS__ default : ::c10::__fail(); } \
  }()

#define AT_PRIVATE_CASE_TYPE_USING_HINT(scalar, alias, ...) __INDEXLINT_DISPATCH_CASE(alias, scalar, __VA_ARGS__)
#define THO_PRIVATE_CASE_TYPE_USING_HINT AT_PRIVATE_CASE_TYPE_USING_HINT
#define THO_DISPATCH_CASE AT_DISPATCH_CASE
#define THO_DISPATCH_SWITCH AT_DISPATCH_SWITCH

#define AT_DISPATCH_CASE_FLOATING_TYPES(...) \
  AT_DISPATCH_CASE(::c10::kFloat, __VA_ARGS__) AT_DISPATCH_CASE(::c10::kDouble, __VA_ARGS__)
#define AT_DISPATCH_CASE_REDUCED_FLOATING_TYPES(...) \
  AT_DISPATCH_CASE(::c10::kHalf, __VA_ARGS__) AT_DISPATCH_CASE(::c10::kBFloat16, __VA_ARGS__)
#define AT_DISPATCH_CASE_INTEGRAL_TYPES(...)                                               \
  AT_DISPATCH_CASE(::c10::kInt, __VA_ARGS__)                                               \
  AT_DISPATCH_CASE(::c10::kLong, __VA_ARGS__)                                              \
  AT_DISPATCH_CASE(::c10::kShort, __VA_ARGS__) AT_DISPATCH_CASE(::c10::kChar, __VA_ARGS__) \
      AT_DISPATCH_CASE(::c10::kByte, __VA_ARGS__)
#define AT_DISPATCH_CASE_ALL_TYPES(...) \
  AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__) AT_DISPATCH_CASE_INTEGRAL_TYPES(__VA_ARGS__)

// A family of types, with none to three more.
#define __INDEXLINT_DISPATCH0(family, type, name, ...) \
  AT_DISPATCH_SWITCH(type, name, AT_DISPATCH_CASE_##family(__VA_ARGS__))
#define __INDEXLINT_DISPATCH1(family, a, type, name, ...) \
  AT_DISPATCH_SWITCH(type, name,                          \
                     AT_DISPATCH_CASE_##family(__VA_ARGS__) AT_DISPATCH_CASE(a, __VA_ARGS__))
#define __INDEXLINT_DISPATCH2(family, a, b, type, name, ...)                                 \
  AT_DISPATCH_SWITCH(type, name,                                                             \
                     AT_DISPATCH_CASE_##family(__VA_ARGS__) AT_DISPATCH_CASE(a, __VA_ARGS__) \
                         AT_DISPATCH_CASE(b, __VA_ARGS__))
#define __INDEXLINT_DISPATCH3(family, a, b, c, type, name, ...)                              \
  AT_DISPATCH_SWITCH(type, name,                                                             \
                     AT_DISPATCH_CASE_##family(__VA_ARGS__) AT_DISPATCH_CASE(a, __VA_ARGS__) \
                         AT_DISPATCH_CASE(b, __VA_ARGS__) AT_DISPATCH_CASE(c, __VA_ARGS__))

#define AT_DISPATCH_FLOATING_TYPES(...) __INDEXLINT_DISPATCH0(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND(...) __INDEXLINT_DISPATCH1(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND2(...) __INDEXLINT_DISPATCH2(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND3(...) __INDEXLINT_DISPATCH3(FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND_HALF(...) \
  AT_DISPATCH_FLOATING_TYPES_AND(::c10::kHalf, __VA_ARGS__)
#define AT_DISPATCH_REDUCED_FLOATING_TYPES(...) \
  __INDEXLINT_DISPATCH0(REDUCED_FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES(...) __INDEXLINT_DISPATCH0(INTEGRAL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES_AND(...) __INDEXLINT_DISPATCH1(INTEGRAL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES(...) __INDEXLINT_DISPATCH0(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND(...) __INDEXLINT_DISPATCH1(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND2(...) __INDEXLINT_DISPATCH2(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND3(...) __INDEXLINT_DISPATCH3(ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_INDEX_TYPES(type, name, ...)                                  \
  AT_DISPATCH_SWITCH(type, name,                                                  \
                     __INDEXLINT_DISPATCH_CASE(index_t, ::c10::kInt, __VA_ARGS__) \
                         __INDEXLINT_DISPATCH_CASE(index_t, ::c10::kLong, __VA_ARGS__))

// The complex types are left out: the real ones reach the same launches.
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES AT_DISPATCH_FLOATING_TYPES
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND1 AT_DISPATCH_FLOATING_TYPES_AND
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND2 AT_DISPATCH_FLOATING_TYPES_AND2
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX AT_DISPATCH_ALL_TYPES
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND AT_DISPATCH_ALL_TYPES_AND
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND2 AT_DISPATCH_ALL_TYPES_AND2
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND3 AT_DISPATCH_ALL_TYPES_AND3

// Bindings become templates that nothing instantiates, so their launchers have no visible caller.
#define __INDEXLINT_NUMBERED(name, number) name##number
#define __INDEXLINT_BINDING(number, module) \
  template <class Module> void __INDEXLINT_NUMBERED(__indexlint_binding, number)(Module & module)
#define PYBIND11_MODULE(name, module) __INDEXLINT_BINDING(__COUNTER__, module)
#define TORCH_LIBRARY(name, module) __INDEXLINT_BINDING(__COUNTER__, module)
#define TORCH_LIBRARY_FRAGMENT TORCH_LIBRARY
#define TORCH_LIBRARY_IMPL(name, key, module) __INDEXLINT_BINDING(__COUNTER__, module)
#define STABLE_TORCH_LIBRARY TORCH_LIBRARY
#define STABLE_TORCH_LIBRARY_FRAGMENT TORCH_LIBRARY
#define STABLE_TORCH_LIBRARY_IMPL TORCH_LIBRARY_IMPL
#define TORCH_BOX(...) __VA_ARGS__
#define TORCH_FN(function) function
#define TORCH_SELECTIVE_NAME(name) name
#define TORCH_SELECTIVE_SCHEMA(schema) schema

namespace pybind11 {
struct arg {
  arg(const char *);
  template <class T> arg &operator=(T &&);
};
} // namespace pybind11
namespace py = pybind11;

#endif
