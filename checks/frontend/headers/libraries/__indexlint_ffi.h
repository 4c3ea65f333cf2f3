// What an extension on TVM-FFI needs around its launches. Its tensors are known by their methods'
// names, as PyTorch's are.
#pragma once

#include <cuda_runtime.h>
#include <dlpack/dlpack.h>

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <sstream>
#include <string>
#include <tuple>
#include <vector>

constexpr bool operator==(DLDataType a, DLDataType b) { return a.code == b.code && a.bits == b.bits && a.lanes == b.lanes; }
constexpr bool operator!=(DLDataType a, DLDataType b) { return !(a == b); }
std::ostream &operator<<(std::ostream &, DLDataType);
void *TVMFFIEnvGetStream(int32_t deviceType, int32_t device);

namespace tvm {
namespace ffi {

template <class T> using Optional = std::optional<T>;
template <class T> using Array = std::vector<T>;
template <class Key, class Value> using Map = std::map<Key, Value>;
typedef std::string String;
typedef std::vector<int64_t> Shape;

template <class T> class ArrayRef {
public:
  ArrayRef(const std::initializer_list<T> &);
  ArrayRef(const std::vector<T> &);
  ArrayRef(const T *, size_t);
  size_t size() const;
  bool empty() const;
  const T &operator[](size_t) const, &at(size_t) const, &front() const, &back() const, *data() const, *begin() const,
      *end() const;

private:
  const T *__first;
  size_t __size;
};
typedef ArrayRef<int64_t> ShapeView;

class Tensor {
public:
  Tensor();
  Tensor(const Tensor &);
  Tensor &operator=(const Tensor &);
  void *data_ptr() const;
  int32_t ndim() const, dim() const;
  int64_t numel() const, size(int64_t axis) const, stride(int64_t axis) const;
  uint64_t byte_offset() const;
  ShapeView shape() const, sizes() const, strides() const;
  DLDataType dtype() const;
  DLDevice device() const;
  bool IsContiguous() const, is_contiguous() const, IsAligned(size_t) const, defined() const;
  const DLTensor *operator->() const;

private:
  void *__shared;
};
typedef Tensor TensorView;

String DLDataTypeToString(DLDataType);
size_t GetDataSize(const Tensor &);
struct CUDADeviceGuard {
  explicit CUDADeviceGuard(int device);
};

// What a failed check streams its message to, and then throws.
struct LogMessageFatal {
  [[noreturn]] ~LogMessageFatal();
  template <class T> LogMessageFatal &operator<<(const T &);
};

} // namespace ffi
} // namespace tvm

#define TVM_FFI_THROW(kind) ::tvm::ffi::LogMessageFatal()
#define TVM_FFI_LOG_AND_THROW TVM_FFI_THROW
#define TVM_FFI_ICHECK(...) while (!(__VA_ARGS__)) ::tvm::ffi::LogMessageFatal()
#define TVM_FFI_CHECK(condition, kind) TVM_FFI_ICHECK(condition)
#define TVM_FFI_ICHECK_EQ(a, b) TVM_FFI_ICHECK((a) == (b))
#define TVM_FFI_ICHECK_NE(a, b) TVM_FFI_ICHECK((a) != (b))
#define TVM_FFI_ICHECK_LT(a, b) TVM_FFI_ICHECK((a) < (b))
#define TVM_FFI_ICHECK_LE(a, b) TVM_FFI_ICHECK((a) <= (b))
#define TVM_FFI_ICHECK_GT(a, b) TVM_FFI_ICHECK((a) > (b))
#define TVM_FFI_ICHECK_GE(a, b) TVM_FFI_ICHECK((a) >= (b))
// It names the function, so that a template's instance exists.
#define TVM_FFI_DLL_EXPORT_TYPED_FUNC(name, ...) [[maybe_unused]] static auto __indexlint_export_##name = __VA_ARGS__;
