#pragma once

#include "checks/model/program/Program.h"

#include "clang/AST/TemplateBase.h"
#include "llvm/ADT/DenseMap.h"

#include <optional>

namespace clang {
class Decl;
class Sema;
class TemplateParameterList;
} // namespace clang

namespace indexlint::frontend {

/// The functions that were instantiated with arguments which no code in sight gives them.
using Guesses = llvm::DenseMap<const clang::Decl *, Guess>;

struct MadeUpArguments {
  clang::TemplateArgumentListInfo list;
  Guess guess = Guess::None;
};

/// How many different sets of arguments are worth a try.
inline constexpr unsigned kAttemptsAtArguments = 6;

/// Keeps the arguments that are `known`, takes defaults, and makes up the others by their names.
/// Nothing if a parameter is of a kind that cannot be made up.
std::optional<MadeUpArguments> makeUpArguments(clang::Sema &sema,
                                               const clang::TemplateParameterList &parameters,
                                               llvm::ArrayRef<clang::TemplateArgumentLoc> known,
                                               unsigned attempt, clang::SourceLocation place);

} // namespace indexlint::frontend
