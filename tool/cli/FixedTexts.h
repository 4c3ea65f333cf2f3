#pragma once

#include "tool/cli/Options.h"
#include "tool/fix/Fixes.h"

// The analyses that the search for fixes asks for.

namespace indexlint::cli {

/// As `Relint` describes it.
llvm::Expected<outcome::Report> lintFixedTexts(const Options &options, const fix::FixedTexts &texts,
                                               llvm::ArrayRef<std::string> paths);

/// As `Vet` describes it.
llvm::Expected<fix::Vetting> vetFixedTexts(const Options &options, const fix::FixedTexts &texts,
                                           std::vector<EditMark> marks, const std::string &unit);

} // namespace indexlint::cli
