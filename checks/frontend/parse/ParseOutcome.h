#pragma once

#include "checks/model/result/Finding.h"

#include <string>
#include <tuple>
#include <vector>

namespace indexlint::frontend {

struct ParseOutcome {
  /// The compiler's errors in order, other than those in `missingHeaders`.
  std::vector<Remark> errors;
  /// The first `#include` of each header that was not found; the message is the header's name.
  std::vector<Remark> missingHeaders;
  /// For the first of those, the files of that name that are equally near, and differ.
  std::vector<std::string> copiesOfHeader;
  /// The backslashes that end a `//` comment, and so make the next line part of it.
  std::vector<Place> continuedComments;
  /// Every file read from disk, the main file first.
  std::vector<std::string> filesRead;
  /// The launches that the preprocessor kept, outside system headers, each place once.
  std::vector<Place> launchTokens;
  /// Those that it dropped, and the main file's kernels that it did, each with its condition.
  std::vector<Remark> droppedLaunches;
  std::vector<Remark> droppedKernels;
  /// Whether built-in declarations took the place of the toolkit's headers.
  bool usedBuiltInCuda = false;
  /// Whether built-in declarations took the place of PyTorch's headers.
  bool usedBuiltInTorch = false;
  /// Whether the project's code has words or headers that only C++20 has.
  bool showsCxx20 = false;
  /// Whether some instantiations that the code asks for were left out.
  bool hasTooManyTemplates = false;

  bool isComplete() const {
    return errors.empty() && missingHeaders.empty() && continuedComments.empty() &&
           !hasTooManyTemplates;
  }
  /// One line on why the file is incomplete and what would help, at the place of the first cause.
  /// Only for an outcome that is not complete.
  Remark explain() const;

  auto fields() {
    return std::tie(errors, missingHeaders, copiesOfHeader, continuedComments, filesRead,
                    launchTokens, droppedLaunches, droppedKernels, usedBuiltInCuda,
                    usedBuiltInTorch, showsCxx20, hasTooManyTemplates);
  }
};

} // namespace indexlint::frontend
