// The hardware checks the coordinates of textures and surfaces, so these need no bodies.
#pragma once

#define __READ(name)                                                                               \
  template <class T, class... Coordinates> __device__ T name(cudaTextureObject_t, Coordinates...); \
  template <class T, class... Coordinates> __device__ void name(T *, cudaTextureObject_t,          \
                                                                Coordinates...);
#define __SURFACE(shape)                                                       \
  __READ(surf##shape##read)                                                    \
  template <class T, class... Coordinates> __device__ void surf##shape##write( \
      T, cudaSurfaceObject_t, Coordinates...);
#define __SHAPE(shape) \
  __READ(tex##shape) __READ(tex##shape##Lod) __READ(tex##shape##Grad) __SURFACE(shape)

__READ(tex1Dfetch)
__READ(tex2Dgather)
__SHAPE(1D)
__SHAPE(2D)
__SHAPE(3D)
__SHAPE(1DLayered)
__SHAPE(2DLayered)
__SHAPE(Cubemap)
__SHAPE(CubemapLayered)

#undef __READ
#undef __SURFACE
#undef __SHAPE
