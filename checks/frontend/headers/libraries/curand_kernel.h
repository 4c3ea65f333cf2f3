// Generator states of their real sizes, and the functions that draw from them, only declared.
#pragma once

#include "curand.h"

#define __STATE(name, bytes)               \
  typedef struct name {                    \
    unsigned long long __words[bytes / 8]; \
  } name, name##_t
__STATE(curandStateXORWOW, 48);
__STATE(curandStateMRG32k3a, 48);
__STATE(curandStatePhilox4_32_10, 64);
__STATE(curandStateSobol32, 144);
__STATE(curandStateSobol64, 536);
#undef __STATE
typedef curandStateXORWOW curandState, curandState_t;

#ifdef __CUDA__
template <class State> __device__ void curand_init(unsigned long long seed,
                                                   unsigned long long sequence,
                                                   unsigned long long offset, State *);
template <class Directions, class State> __device__ void
curand_init(Directions *, unsigned long long offset, State *);
template <class State> __device__ void skipahead(unsigned long long, State *);

#define __DRAW(Result, name) \
  template <class State, class... Parameters> __device__ Result name(State *, Parameters...);
__DRAW(unsigned, curand)
__DRAW(uint4, curand4)
__DRAW(unsigned, curand_poisson)
__DRAW(float, curand_uniform)
__DRAW(float4, curand_uniform4)
__DRAW(double, curand_uniform_double)
__DRAW(double2, curand_uniform2_double)
__DRAW(float, curand_normal)
__DRAW(float2, curand_normal2)
__DRAW(float4, curand_normal4)
__DRAW(double, curand_normal_double)
__DRAW(double2, curand_normal2_double)
__DRAW(float, curand_log_normal)
#undef __DRAW
#endif
