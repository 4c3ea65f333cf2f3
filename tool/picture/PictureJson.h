#pragma once

#include "checks/picture/draw/Picture.h"

#include <string>

namespace indexlint::page {

/// As cells.js reads it.
std::string toJson(const picture::Picture &picture);

} // namespace indexlint::page
