// Puts the configuration's facts where their subjects turn up.

#include "checks/lower/FunctionLowering.h"
#include "checks/lower/library/ApplyFact.h"
#include "checks/lower/library/Table.h"

namespace indexlint::lower {

NodeId FunctionLowering::withFacts(NodeId object, clang::QualType type, std::string prefix) {
  const clang::RecordDecl *record = type->getAsRecordDecl();
  if (record == nullptr || !unit.table.hasFacts())
    return object;
  // Lowered once for each function, on a register that every use of the type sets.
  if (!factsOfTypes.contains(record)) {
    const uint32_t slot = function.registerCount++;
    const clang::TypedefNameDecl *alias = record->getTypedefNameForAnonDecl();
    const std::optional<NodeId> facts = unit.table.assumptions(
        *this, alias != nullptr ? static_cast<const clang::NamedDecl &>(*alias) : *record,
        {nullptr, {}, nodes.make(Op::Bound, kPointer, {}, slot), type});
    factsOfTypes[record] = {slot, facts};
  }
  const auto [slot, facts] = factsOfTypes[record];
  if (!facts)
    return object;
  const NodeId bound = nodes.make(Op::Bind, kPointer, {object}, slot);
  const NodeId assumed = nodes.make(Op::Assume, kVoid, {bound, *facts}, 0, {{}, std::move(prefix)});
  return nodes.sequence(
      {nodes.detailed(Assumption::OfObject, assumed), nodes.make(Op::Bound, kPointer, {}, slot)});
}

void FunctionLowering::assumeOfParameters(const clang::FunctionDecl &declaration, Steps &steps) {
  if (!unit.table.hasFacts())
    return;
  Steps addresses;
  for (const clang::ParmVarDecl *parameter : declaration.parameters()) {
    const clang::QualType type = parameter->getType();
    const NodeId local = nodes.local(locals.lookup(parameter));
    const NodeId held = nodes.load(kPointer, local);
    addresses.push_back(type->isReferenceType() || unit.isAggregate(type) ? held : local);
    const bool isPointer = type->isPointerType();
    if (const NodeId assumed =
            withFacts(held, isPointer ? type->getPointeeType() : type.getNonReferenceType(),
                      parameter->getNameAsString() + (isPointer ? "->" : "."));
        assumed != held)
      steps.push_back(assumed);
  }
  FactSubject subject{&declaration, addresses, thisPointer, {}};
  if (thisPointer)
    subject.objectType =
        llvm::cast<clang::CXXMethodDecl>(declaration).getFunctionObjectParameterType();
  if (const std::optional<NodeId> facts = unit.table.assumptions(*this, declaration, subject))
    steps.push_back(*facts);
}

} // namespace indexlint::lower
