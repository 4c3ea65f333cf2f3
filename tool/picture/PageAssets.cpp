#include "tool/picture/PageAssets.h"

namespace indexlint::page {

llvm::StringRef pageStyle() {
  return
#include "style.inc"
      ;
}

llvm::StringRef pageScript() {
  return
#include "script.inc"
      ;
}

} // namespace indexlint::page
