#include <cstdint>
#include <cstdlib>

#include <unistd.h>

// LLVM's archives call this, and nothing else that needs glibc 2.36. With a definition of its own,
// the program also starts on Ubuntu 22.04.
extern "C" uint32_t arc4random() noexcept {
  uint32_t bits = 0;
  if (::getentropy(&bits, sizeof bits) != 0)
    std::abort();
  return bits;
}
