#pragma once

struct Stepper {
  void run(float *cells, int count);
};

#include "included-by-its-header.cu"
