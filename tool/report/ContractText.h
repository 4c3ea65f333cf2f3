#pragma once

#include "checks/model/result/Contract.h"
#include "llvm/Support/raw_ostream.h"

namespace indexlint::report {

void writeContract(const Contract &contract, llvm::raw_ostream &out);

} // namespace indexlint::report
