#include "checks/lower/library/Summaries.h"

#include "clang/AST/DeclTemplate.h"

namespace indexlint::lower {
namespace {

using llvm::is_contained;
using llvm::StringRef;

/// Whether Thrust would work on the device for an iterator of this type.
bool pointsToDevice(clang::QualType type, unsigned depth = 0) {
  constexpr unsigned kDeepestType = 8;
  if (is_contained({"device_ptr", "counting_iterator"}, classNameOf(type)))
    return true;
  const auto *instance =
      llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
  const auto mentionsDevice = [&](const clang::TemplateArgument &argument) {
    const auto parts = argument.getKind() == clang::TemplateArgument::Pack
                           ? argument.pack_elements()
                           : llvm::ArrayRef(argument);
    return llvm::any_of(parts, [&](const clang::TemplateArgument &part) {
      return part.getKind() == clang::TemplateArgument::Type &&
             pointsToDevice(part.getAsType(), depth + 1);
    });
  };
  return instance != nullptr && depth < kDeepestType &&
         llvm::any_of(instance->getTemplateArgs().asArray(), mentionsDevice);
}

bool isDeviceAlgorithm(const CallSite &call) {
  const StringRef name = call.name;
  if (!call.className.empty() || call.arguments.size() < 2 || name.starts_with("operator") ||
      name.starts_with("make_") ||
      is_contained({"advance", "distance", "next", "prev", "swap", "tie", "min", "max"}, name))
    return false;
  const clang::Expr &first = *call[0].IgnoreUnlessSpelledInSource();
  if (const auto *policy = llvm::dyn_cast<clang::DeclRefExpr>(&first);
      policy != nullptr && is_contained({"host", "seq"}, policy->getDecl()->getNameAsString()))
    return false;
  return classNameOf(call[0].getType()).contains("policy") ||
         llvm::any_of(call.arguments, [](auto *each) { return pointsToDevice(each->getType()); });
}

} // namespace

StringRef whyLaunchIsForeign(const CallSite &call) {
  const StringRef name = call.name;
  if (call.library == "thrust" && isDeviceAlgorithm(call))
    return "Thrust makes it";
  if (call.library == "cub" && call.className.starts_with("Device") && !call.isConstruction())
    return "CUB makes it";
  if (name.starts_with("cu") && name.contains("Graph") &&
      (name.contains("AddKernelNode") || name.contains("KernelNodeSetParams") ||
       name.contains("GraphAddNode")))
    return "it is a node of a graph";
  if (name.starts_with("cuLaunchKernel") || name.starts_with("cuLaunchCooperativeKernel") ||
      name.starts_with("cuLaunchGrid"))
    return "it is made through the driver API";
  return name.starts_with("cudaLaunch") && name.contains("Kernel")
             ? "this form of the launch API is not followed"
             : "";
}

} // namespace indexlint::lower
