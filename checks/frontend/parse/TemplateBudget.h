#pragma once

#include "clang/Sema/TemplateInstCallback.h"

#include <cstddef>

namespace indexlint::frontend {

/// Counts the syntax tree that templates make. Past the limit it drops the function bodies that
/// wait to be instantiated, which leaves no error: they are then code out of sight.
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
                     const clang::Sema::CodeSynthesisContext & /*step*/) override;

private:
  explicit TemplateBudget(clang::Sema &sema);

  clang::Sema &sema;
  size_t limitBytes;
  size_t spentBytes = 0;
  size_t lastSeenBytes = 0;
  unsigned depth = 0;
  bool hasDropped = false;
};

} // namespace indexlint::frontend
