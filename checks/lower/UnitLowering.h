#pragma once

#include "checks/lower/ArchitectureTests.h"
#include "checks/lower/Synthesis.h"
#include "checks/model/program/Program.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Decl.h"
#include "llvm/ADT/DenseMap.h"

#include <deque>
#include <memory>
#include <string>

namespace clang {
class MangleContext;
} // namespace clang

namespace indexlint::lower {

class Table;

/// Empty for what is not a named class.
llvm::StringRef classNameOf(clang::QualType type);
bool isManaged(const clang::VarDecl &variable);

/// What the functions of one file share while they are lowered: its tables and its types.
class UnitLowering {
public:
  UnitLowering(clang::Sema &sema, llvm::ArrayRef<clang::SourceLocation> errors, Table &table);
  UnitLowering(const UnitLowering &) = delete;
  UnitLowering &operator=(const UnitLowering &) = delete;
  UnitLowering(UnitLowering &&) = delete;
  UnitLowering &operator=(UnitLowering &&) = delete;
  ~UnitLowering();

  /// `lower` fills in each function, or each global's initialiser, that turns up.
  Program run(llvm::function_ref<void(const clang::Decl &, Function &)> lower);

  clang::ASTContext &context() const { return ast; }
  uint32_t functionIndex(const clang::FunctionDecl &function);
  uint32_t add(Function made);
  /// A global that is made once for each class.
  uint32_t virtualTableIndex(const clang::CXXRecordDecl &record, llvm::function_ref<Global()> make);
  uint32_t globalIndex(const clang::VarDecl &variable);
  uint32_t layoutIndex(clang::QualType type);
  const Layout &layoutOf(clang::QualType type) { return program.layouts[layoutIndex(type)]; }
  void noteForeignLaunch(SourceRange range, std::string reason) {
    program.foreignLaunches.push_back({range, std::move(reason)});
  }
  void noteModified(uint32_t global) { program.globals[global].isModified = true; }

  /// Void for a struct, an array and whatever else lives only in memory.
  ScalarType scalarType(clang::QualType type) const;
  bool isAggregate(clang::QualType type) const;
  std::optional<uint64_t> sizeOf(clang::QualType type) const;
  /// Whether it is or holds an absent type, whose size is made up.
  bool hasGuessedSize(clang::QualType type) const;
  /// What a load of this type has for its `value`.
  int64_t targetBytesOf(clang::QualType type) const;
  static bool isPacked(const clang::FieldDecl &field);
  /// A class with its own `operator new` may well live in managed memory.
  MemorySpace spaceOfNew(clang::QualType type) const;
  /// For a bit-field, that of its last byte, which stands for the whole.
  uint64_t offsetOf(const clang::FieldDecl &field) const;
  uint64_t offsetOf(const clang::CXXRecordDecl &base, const clang::CXXRecordDecl &derived) const;
  Variable describe(const clang::VarDecl &variable);

  bool isLibrary(const clang::Decl &declaration) const;
  /// Whether calls are followed into the function's body.
  bool isFollowed(const clang::FunctionDecl &function) const;
  uint32_t fileIndex(clang::FileID file);
  SourceRange rangeOf(clang::SourceRange range);
  /// Where the token is written, if that is in the body of a macro; else nothing.
  std::string stampOf(clang::SourceLocation token) const;
  std::string spellingOf(clang::SourceRange range) const;
  /// The errors within `range`, as indices into the file's errors.
  llvm::SmallVector<size_t> errorsIn(clang::SourceRange range) const;

  Synthesis synthesis;
  Table &table;
  ArchitectureTests architectureTests;

  /// Of each class, the method that lists its preparers.
  llvm::DenseMap<const clang::CXXRecordDecl *, uint32_t> firstMethods;

private:
  void findRoots(const clang::Decl &declaration);
  void considerRoot(const clang::FunctionDecl &function);
  bool isCallback(clang::QualType type) const;
  std::string linkNameOf(const clang::NamedDecl &declaration);
  void addLeaves(clang::QualType type, uint64_t offset, const std::string &name, Layout &layout);
  /// For a union, if its members agree on the scalar at each offset.
  bool addAliasedLeaves(const clang::RecordDecl &aliases, uint64_t offset, const std::string &name,
                        Layout &layout);
  void addRecordLeaves(const clang::RecordDecl &record, uint64_t offset, const std::string &name,
                       Layout &layout);

  clang::ASTContext &ast;
  std::unique_ptr<clang::MangleContext> mangler;
  std::vector<clang::SourceLocation> errors;
  Program program;
  llvm::DenseMap<const clang::Decl *, uint32_t> indices;
  llvm::DenseMap<const clang::Type *, uint32_t> layouts;
  llvm::DenseMap<clang::FileID, uint32_t> files;
  mutable llvm::DenseMap<const clang::CXXRecordDecl *, bool> guessedRecords;
  std::deque<std::pair<uint32_t, const clang::Decl *>> pending;
};

} // namespace indexlint::lower
