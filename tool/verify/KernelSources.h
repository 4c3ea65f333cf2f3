#pragma once

#include "runtime-verify/record/Recording.h"

namespace indexlint::verify {

/// The files of the working folder's project whose text seems to define a recorded kernel.
std::vector<std::string> sourcesOfKernels(const record::Recording &recording);

} // namespace indexlint::verify
