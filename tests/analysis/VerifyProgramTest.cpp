#include "checks/model/program/VerifyProgram.h"

#include <gmock/gmock.h>

namespace indexlint {
namespace {

using testing::HasSubstr;

/// What is wrong with `f() { local; <node> }`, whose node 0 is the local's address.
std::string faultWith(Op op, std::vector<NodeId> operands, int64_t value = 0) {
  Program program;
  program.files = {"a.cu"};
  Function &function = program.functions.emplace_back();
  function.definition = Definition::Here;
  function.locals.emplace_back();
  function.nodes = {{Op::Local, 0, kPointer, 0, {}, "", {}},
                    {op, 0, kInt32, value, {}, "", {operands.begin(), operands.end()}}};
  function.body = 1;
  return llvm::toString(verifyProgram(program));
}

TEST(VerifyProgram, NamesEachKindOfFault) {
  EXPECT_EQ(faultWith(Op::Load, {0}), "");
  EXPECT_THAT(faultWith(Op::Load, {}), HasSubstr("wrong number of operands"));
  EXPECT_THAT(faultWith(Op::Load, {7}), HasSubstr("operand that does not exist"));
  EXPECT_THAT(faultWith(Op::Global, {}, 3), HasSubstr("entry that does not exist"));
  EXPECT_THAT(faultWith(Op::Not, {0}), HasSubstr("not a bool"));
  EXPECT_THAT(faultWith(Op::Load, {1}), HasSubstr("not a pointer"));
  EXPECT_THAT(faultWith(Op::Switch, {0, 0}), HasSubstr("case"));
  EXPECT_THAT(faultWith(Op::Sequence, {1}), HasSubstr("its own operand"));
}

} // namespace

} // namespace indexlint
