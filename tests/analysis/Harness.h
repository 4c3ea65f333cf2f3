#pragma once

#include "tool/engine/unit/Analysis.h"

#include <string>
#include <vector>

namespace indexlint {

struct Choices {
  bool isPedantic = false;
  bool isHardened = false;
};

/// Parses the files with the built-in headers, joins them, and analyses the first.
engine::UnitReport analyseFiles(const std::vector<std::string> &files, Choices choices = {});

/// The same for sources in memory, as pairs of a file name and a text.
engine::UnitReport analyseSources(const std::vector<std::pair<std::string, std::string>> &sources,
                                  Choices choices = {});

} // namespace indexlint
