// The parts of the runtime API that CUDA has dropped and older code still calls. Templates give way
// to the real declarations in a toolkit that still has them.
#pragma once

template <class = void> __host__ __device__ cudaError_t cudaThreadSynchronize();
template <class = void> __device__ cudaError_t cudaDeviceSynchronize();
template <class = void> cudaError_t cudaThreadExit();
template <class = void> cudaError_t cudaThreadSetLimit(cudaLimit, size_t);
template <class = void> cudaError_t cudaThreadGetLimit(size_t *, cudaLimit);
template <class = void> cudaError_t cudaThreadSetCacheConfig(cudaFuncCache);
template <class = void> cudaError_t cudaThreadGetCacheConfig(cudaFuncCache *);
template <class = void> cudaError_t cudaMemPrefetchAsync(const void *, size_t, int device,
                                                         cudaStream_t = 0);
template <class = void> cudaError_t cudaMemAdvise(const void *, size_t, cudaMemoryAdvise,
                                                  int device);

#if CUDA_VERSION >= 12000
struct textureReference {
  int normalized;
  cudaTextureFilterMode filterMode;
  cudaTextureAddressMode addressMode[3];
  cudaChannelFormatDesc channelDesc;
};

template <class T, int Shape = cudaTextureType1D,
          cudaTextureReadMode Mode = cudaReadModeElementType>
struct __attribute__((device_builtin_texture_type)) texture : textureReference {};

template <class T, int Shape = 1> struct __attribute__((device_builtin_surface_type)) surface {
  cudaChannelFormatDesc channelDesc;
};

namespace __indexlint {
template <class T, cudaTextureReadMode Mode>
using texel = typename std::conditional<
    Mode == cudaReadModeElementType, T,
    typename std::conditional<std::is_arithmetic<T>::value, float, float4>::type>::type;
} // namespace __indexlint

#define __INDEXLINT_FETCH(name)                                                 \
  template <class T, int Shape, cudaTextureReadMode Mode, class... Coordinates> \
  __device__ __indexlint::texel<T, Mode> name(texture<T, Shape, Mode>, Coordinates...);
__INDEXLINT_FETCH(tex1Dfetch)
__INDEXLINT_FETCH(tex1D)
__INDEXLINT_FETCH(tex2D)
__INDEXLINT_FETCH(tex3D)
__INDEXLINT_FETCH(tex1DLayered)
__INDEXLINT_FETCH(tex2DLayered)
__INDEXLINT_FETCH(texCubemap)
#undef __INDEXLINT_FETCH

template <class T, int Shape, class... Rest> __device__ void surf2Dwrite(T, surface<void, Shape>,
                                                                         Rest...);
template <class T, int Shape, class... Rest> __device__ void surf2Dread(T *, surface<void, Shape>,
                                                                        Rest...);

template <class... Arguments> cudaError_t cudaBindTexture(size_t *, const Arguments &...);
template <class... Arguments> cudaError_t cudaBindTexture2D(size_t *, const Arguments &...);
template <class... Arguments> cudaError_t cudaBindTextureToArray(const Arguments &...);
template <class... Arguments> cudaError_t cudaBindSurfaceToArray(const Arguments &...);
template <class Texture> cudaError_t cudaUnbindTexture(const Texture &);
#endif

#if defined(__INDEXLINT_TOOLKIT_VERSION) && CUDA_VERSION >= 13000
// What CUB 3 has dropped. Behind a using-directive, it gives way to a project's own.
namespace cub {
namespace __removed {
#define __FUNCTOR(Name, Result, value) \
  struct Name { template <class T> __host__ __device__ constexpr Result operator()(const T &a, const T &b) const { return value; } };
__FUNCTOR(Sum, T, a + b)
__FUNCTOR(Difference, T, a - b)
__FUNCTOR(Min, T, b < a ? b : a)
__FUNCTOR(Max, T, a < b ? b : a)
__FUNCTOR(Equality, bool, a == b)
__FUNCTOR(Inequality, bool, a != b)
#undef __FUNCTOR
#define __ITERATOR(Name)                                                      \
  template <class T, class... Rest> struct Name {                             \
    typedef T value_type, reference, *pointer;                                \
    typedef ptrdiff_t difference_type;                                        \
    template <class... Arguments> __host__ __device__ Name(Arguments...);     \
    __host__ __device__ T operator*() const, operator[](ptrdiff_t) const;     \
    __host__ __device__ Name operator+(ptrdiff_t) const, &operator++();       \
  };
__ITERATOR(ConstantInputIterator)
__ITERATOR(CountingInputIterator)
__ITERATOR(TransformInputIterator)
#undef __ITERATOR
__device__ unsigned LaneId(), WarpId();
template <class A, class B> __host__ __device__ constexpr A DivideAndRoundUp(A a, B b) { return (a + b - 1) / b; }
} // namespace __removed
using namespace __removed;
} // namespace cub
#endif
