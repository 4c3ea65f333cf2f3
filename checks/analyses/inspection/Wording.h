#pragma once

#include "checks/model/result/Finding.h"
#include "checks/model/symbolic/Launch.h"
#include "checks/prover/search/Witness.h"

#include "llvm/Support/FormatVariadic.h"

#include <string>
#include <vector>

template <> struct llvm::format_provider<indexlint::Int> {
  static void format(const indexlint::Int &value, raw_ostream &stream, StringRef /*style*/) {
    stream << indexlint::toString(value);
  }
};

namespace indexlint::analyses {

template <typename... Arguments> std::string text(const char *format, Arguments &&...arguments) {
  return llvm::formatv(format, std::forward<Arguments>(arguments)...).str();
}

/// "1 block", "4 blocks".
std::string counted(Int count, llvm::StringRef noun);
/// "256", "16 x 16".
std::string shapeOf(const Triple &extents);
/// "block 3, thread 232", "block (1, 2), thread (0, 5)".
std::string describe(const ThreadId &thread, const Example &example);
/// "launched with 4 blocks of 256 threads = 1024 threads".
std::string describeLaunch(const Function &kernel, const Example &example);
/// "the data has score[0] = 1 and score[1] = 1".
std::string describe(const Launch &launch, llvm::ArrayRef<prover::Datum> data);

/// "with count = 1000, ", or nothing.
std::string withValues(const Example &example);
/// The buffer as the access spells it: "out" for `out[at]`.
std::string bufferName(const Launch &launch, const Access &access);
/// The same from the spelling alone; empty if that is no plain name.
llvm::StringRef plainNameIn(llvm::StringRef access);
/// "out[1000]".
std::string elementName(const Launch &launch, const Access &access, Int offset);
/// "mirror<double>", or nothing for a function that is no template.
std::string instantiationOf(const Function &function);
llvm::StringRef verbOf(AccessKind kind);
/// The source's variables that the values are computed from, with their values in the witness.
std::vector<NamedValue> namedValuesIn(llvm::ArrayRef<Expr> roots, const prover::Witness &witness);

} // namespace indexlint::analyses
