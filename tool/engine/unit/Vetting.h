#pragma once

#include "checks/link/Outline.h"
#include "tool/engine/unit/UnitReport.h"

#include <functional>

namespace indexlint::engine {

/// Holds each launch of a fixed file against the marked edits. The report lists the launches that
/// were and were not followed, with no verdicts on their accesses.
UnitReport vetEdits(llvm::ArrayRef<link::Outline> outlines, size_t unit,
                    const std::function<Program(size_t)> &load, llvm::ArrayRef<EditMark> marks);

} // namespace indexlint::engine
