// Debian's LLVM archives are compiled for glibc 2.36. These are all that they use of what came
// after 2.28, so with definitions of its own the program also starts on older systems.

#include <cstdint>
#include <cstdlib>

#include <malloc.h>
#include <unistd.h>

extern "C" uint32_t arc4random() noexcept {
  uint32_t bits = 0;
  if (::getentropy(&bits, sizeof bits) != 0)
    std::abort();
  return bits;
}

#if !__GLIBC_PREREQ(2, 32)
extern "C" {
/// Zero is always safe: it makes reference counts atomic.
char __libc_single_threaded = 0;
}
#endif

#if !__GLIBC_PREREQ(2, 33)
struct mallinfo2 {
  size_t arena, ordblks, smblks, hblks, hblkhd, usmblks, fsmblks, uordblks, fordblks, keepcost;
};

/// LLVM reads only the bytes in use.
extern "C" struct mallinfo2 mallinfo2() noexcept {
  struct mallinfo2 usage{};
  usage.uordblks = static_cast<unsigned>(::mallinfo().uordblks);
  return usage;
}
#endif
