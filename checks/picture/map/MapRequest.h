#pragma once

#include "checks/model/result/Finding.h"

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

namespace indexlint::picture {

/// The launch to describe, and the values that the user gave its free sizes.
struct MapRequest {
  /// As the places of a report name it.
  std::string file;
  /// 0 for every launch that has to do with the file.
  uint32_t line = 0;
  std::vector<NamedValue> settings;

  auto fields() { return std::tie(file, line, settings); }
};

} // namespace indexlint::picture
