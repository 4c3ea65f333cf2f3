#include "checks/frontend/SourceText.h"

#include "llvm/Support/MemoryBuffer.h"

namespace indexlint {

llvm::Expected<std::string> readSource(llvm::StringRef path) {
  auto buffer = llvm::MemoryBuffer::getFile(path);
  if (!buffer)
    return llvm::createStringError("cannot read it: " + buffer.getError().message());
  return (*buffer)->getBuffer().str();
}

} // namespace indexlint
