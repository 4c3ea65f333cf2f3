#pragma once

#include "checks/picture/Picture.h"

#include <string>

namespace indexlint {

/// As cells.js reads it.
std::string toJson(const Picture &picture);

} // namespace indexlint
