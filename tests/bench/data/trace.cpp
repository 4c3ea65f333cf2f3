// Injected into a CUDA process, appends its kernels' and its driver calls' times to $TRACE_FILE.

#include <cupti.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace {

FILE *out;

void giveBuffer(uint8_t **buffer, size_t *bytes, size_t *mostRecords) {
  *bytes = 1 << 20;
  *buffer = static_cast<uint8_t *>(std::malloc(*bytes));
  *mostRecords = 0;
}

void takeBuffer(CUcontext, uint32_t, uint8_t *buffer, size_t, size_t bytes) {
  for (CUpti_Activity *record = nullptr;
       cuptiActivityGetNextRecord(buffer, bytes, &record) == CUPTI_SUCCESS;) {
    const auto &kernel = *reinterpret_cast<CUpti_ActivityKernel9 *>(record);
    std::fprintf(out, "kernel %s %d,%d,%d/%d,%d,%d %lu %lu\n", kernel.name, kernel.gridX,
                 kernel.gridY, kernel.gridZ, kernel.blockX, kernel.blockY, kernel.blockZ,
                 kernel.start, kernel.end);
  }
  std::fflush(out);
  std::free(buffer);
}

void onCall(void *, CUpti_CallbackDomain, CUpti_CallbackId, const void *data) {
  const auto &call = *static_cast<const CUpti_CallbackData *>(data);
  uint64_t now = 0;
  cuptiGetTimestamp(&now);
  if (call.callbackSite == CUPTI_API_ENTER) {
    *call.correlationData = now;
    return;
  }
  std::fprintf(out, "call %s - %lu %lu\n", call.functionName, *call.correlationData, now);
  // The process that replays is killed, so nothing may wait for its end.
  if (std::strncmp(call.functionName, "cuMemcpyDtoH", 12) == 0)
    cuptiActivityFlushAll(0);
}

} // namespace

extern "C" int InitializeInjection() {
  out = std::fopen(std::getenv("TRACE_FILE"), "a");
  CUpti_SubscriberHandle subscriber;
  cuptiSubscribe(&subscriber, onCall, nullptr);
  cuptiEnableDomain(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API);
  cuptiActivityRegisterCallbacks(giveBuffer, takeBuffer);
  cuptiActivityEnable(CUPTI_ACTIVITY_KIND_KERNEL);
  std::atexit([] { cuptiActivityFlushAll(0); });
  return 1;
}
