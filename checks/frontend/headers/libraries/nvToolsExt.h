#pragma once

#include <__indexlint_declare.h>

typedef unsigned long nvtxRangeId_t;

__INDEXLINT_CALLS(int, nvtxRangePop, nvtxRangePush, nvtxRangePushA);
__INDEXLINT_CALLS(nvtxRangeId_t, nvtxRangeStart, nvtxRangeStartA);
__INDEXLINT_CALLS(void, nvtxMark, nvtxMarkA, nvtxNameCudaEventA, nvtxNameCudaStreamA, nvtxRangeEnd);
