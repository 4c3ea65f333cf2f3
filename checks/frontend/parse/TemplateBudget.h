#pragma once

#include "checks/frontend/text/Limits.h"

#include "clang/Sema/TemplateInstCallback.h"

#include <cstddef>

namespace indexlint::frontend {

/// Counts the syntax tree that templates make. Near the limit each template gets only a few more
/// bodies, and past it none. That leaves no error: the others are code out of sight.
class TemplateBudget : public clang::TemplateInstantiationCallback {
public:
  /// Sema owns it.
  static TemplateBudget &install(clang::Sema &sema);

  bool isSpent() const { return spentBytes > limitBytes; }
  bool hasDroppedBodies() const { return hasDropped; }
  /// From now on, at most so much more.
  void allow(size_t bytes) { limitBytes = std::min(limitBytes, spentBytes + bytes); }

  void initialize(const clang::Sema & /*sema*/) override {}
  void finalize(const clang::Sema & /*sema*/) override {}
  void atTemplateBegin(const clang::Sema & /*sema*/,
                       const clang::Sema::CodeSynthesisContext & /*step*/) override;
  void atTemplateEnd(const clang::Sema & /*sema*/,
                     const clang::Sema::CodeSynthesisContext &step) override;

private:
  explicit TemplateBudget(clang::Sema &sema) : sema(sema) {}

  void dropWaiting(llvm::function_ref<bool(const clang::Decl *)> isUnwanted);

  clang::Sema &sema;
  size_t limitBytes = kMaxTemplateBytes;
  size_t spentBytes = 0;
  size_t lastSeenBytes = 0;
  unsigned depth = 0;
  /// By template, since the limit came near.
  llvm::DenseMap<const clang::FunctionDecl *, unsigned> lateBodies;
  bool hasDropped = false;
};

} // namespace indexlint::frontend
