#include "runtime-verify/execute/Linking.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Module.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/MemoryBuffer.h"

// From Bitcode.s.
extern "C" const char gpuMonitorBegin[], gpuMonitorEnd[], gpuScreenBegin[], gpuScreenEnd[],
    cpuScreenBegin[], cpuScreenEnd[];

namespace indexlint::runtime {
namespace {

llvm::Error linkIn(llvm::Module &module, llvm::MemoryBufferRef bitcode, unsigned flags) {
  auto library = llvm::getLazyBitcodeModule(bitcode, module.getContext());
  if (!library)
    return library.takeError();
  (*library)->setTargetTriple(module.getTargetTriple());
  (*library)->setDataLayout(module.getDataLayout());
  if (llvm::Linker::linkModules(module, std::move(*library), flags))
    return llvm::createStringError("cannot link " + bitcode.getBufferIdentifier());
  return llvm::Error::success();
}

} // namespace

llvm::Error link(llvm::Module &module, Library library) {
  const std::pair<const char *, const char *> bounds[] = {{gpuMonitorBegin, gpuMonitorEnd},
                                                          {gpuScreenBegin, gpuScreenEnd},
                                                          {cpuScreenBegin, cpuScreenEnd}};
  const auto [begin, end] = bounds[static_cast<size_t>(library)];
  return linkIn(module, {llvm::StringRef(begin, end - begin), "the checks"}, llvm::Linker::None);
}

llvm::Error linkLibdevice(llvm::Module &module, llvm::StringRef path) {
  if (llvm::none_of(module, [](const llvm::Function &function) {
        return function.getName().starts_with("__nv_");
      }))
    return llvm::Error::success();
  const auto file = llvm::MemoryBuffer::getFile(path);
  if (!file)
    return llvm::createFileError(path, file.getError());
  return linkIn(module, **file, llvm::Linker::LinkOnlyNeeded);
}

void exposeOnly(llvm::Module &module, llvm::ArrayRef<llvm::StringRef> entries) {
  for (llvm::Function &function : module)
    for (const char *attribute : {"target-cpu", "target-features", "tune-cpu"})
      function.removeFnAttr(attribute);
  for (llvm::GlobalObject &global : module.global_objects())
    if (const auto *variable = llvm::dyn_cast<llvm::GlobalVariable>(&global);
        !global.isDeclaration() && (variable == nullptr || variable->isConstant())) {
      global.setComdat(nullptr);
      global.setLinkage(llvm::is_contained(entries, global.getName())
                            ? llvm::GlobalValue::ExternalLinkage
                            : llvm::GlobalValue::InternalLinkage);
    }
}

} // namespace indexlint::runtime
