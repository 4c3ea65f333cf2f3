#include "checks/frontend/recover/Hooks.h"

#include "clang/Sema/SemaCUDA.h"

namespace indexlint::frontend {
namespace {

// NOLINTNEXTLINE(google-build-using-namespace): the hooks repeat signatures of Clang's.
using namespace clang;

CUDAFunctionTarget sideForMatching(CUDAFunctionTarget side) {
  return RecoveryHooks::active != nullptr && side == CUDAFunctionTarget::HostDevice
             ? CUDAFunctionTarget::Device
             : side;
}

} // namespace

// NOLINTBEGIN(misc-use-internal-linkage, readability-function-size): Clang calls these.

// A macro that is absent may have stood for `__device__`, and nvcc is less strict than Clang.
INDEXLINT_HOOK("_ZN5clang8SemaCUDA18IdentifyPreferenceEPKNS_12FunctionDeclES3_",
               SemaCUDA::CUDAFunctionPreference, preference, SemaCUDA *cuda,
               const FunctionDecl *caller, const FunctionDecl *callee) {
  const SemaCUDA::CUDAFunctionPreference rank = original::preference(cuda, caller, callee);
  return RecoveryHooks::active != nullptr && rank == SemaCUDA::CFP_Never ? SemaCUDA::CFP_WrongSide
                                                                         : rank;
}

INDEXLINT_HOOK("_ZN5clang8SemaCUDA9CheckCallENS_14SourceLocationEPNS_12FunctionDeclE", bool,
               mayCall, SemaCUDA *cuda, SourceLocation place, FunctionDecl *callee) {
  return RecoveryHooks::active != nullptr || original::mayCall(cuda, place, callee);
}

// nvcc lets a `__host__ __device__` function specialise a `__device__` template. Only for that
// match does Clang ignore implicit attributes, or ask about attributes alone.
INDEXLINT_HOOK("_ZN5clang8SemaCUDA14IdentifyTargetEPKNS_12FunctionDeclEb", CUDAFunctionTarget,
               sideOf, SemaCUDA *cuda, const FunctionDecl *function, bool ignoresImplicit) {
  const CUDAFunctionTarget side = original::sideOf(cuda, function, ignoresImplicit);
  return ignoresImplicit ? sideForMatching(side) : side;
}

INDEXLINT_HOOK("_ZN5clang8SemaCUDA14IdentifyTargetERKNS_20ParsedAttributesViewE",
               CUDAFunctionTarget, sideOfAttributes, SemaCUDA *cuda,
               const ParsedAttributesView &attributes) {
  return sideForMatching(original::sideOfAttributes(cuda, attributes));
}

// With sides of its own, the specialisation would be an overload.
INDEXLINT_HOOK(
    "_ZN5clang8SemaCUDA18inheritTargetAttrsEPNS_12FunctionDeclERKNS_20FunctionTemplateDeclE", void,
    inheritSides, SemaCUDA *cuda, FunctionDecl *specialisation,
    const FunctionTemplateDecl &primary) {
  if (RecoveryHooks::active != nullptr)
    specialisation->dropAttr<CUDAHostAttr>();
  original::inheritSides(cuda, specialisation, primary);
}

// NOLINTEND(misc-use-internal-linkage, readability-function-size)

} // namespace indexlint::frontend
