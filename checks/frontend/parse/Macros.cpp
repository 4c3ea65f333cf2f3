#include "checks/frontend/parse/Macros.h"

#include "clang/Lex/Preprocessor.h"

namespace indexlint::frontend {

Macro macroIn(const clang::Preprocessor &preprocessor, llvm::StringRef name) {
  const clang::MacroInfo *defined = preprocessor.getMacroInfo(preprocessor.getIdentifierInfo(name));
  if (defined == nullptr)
    return {};
  Macro macro{Macro::State::Defined};
  for (const clang::Token &token : defined->tokens())
    macro.text += preprocessor.getSpelling(token) + " ";
  return macro;
}

} // namespace indexlint::frontend
