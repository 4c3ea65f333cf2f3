#include "checks/lower/UnitLowering.h"

#include "checks/frontend/parse/Models.h"
#include "checks/frontend/recover/AbsentNames.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/Mangle.h"
#include "clang/AST/RecordLayout.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/Path.h"

namespace indexlint::lower {
namespace {

constexpr size_t kMostLeaves = 512;
constexpr uint64_t kLongestListedArray = 64;
constexpr size_t kLongestSpelling = 80;

MemorySpace spaceOf(const clang::VarDecl &variable) {
  if (variable.hasAttr<clang::CUDASharedAttr>())
    return MemorySpace::Shared;
  // Clang adds __constant__ to constexpr variables by itself.
  if (const auto *constant = variable.getAttr<clang::CUDAConstantAttr>();
      constant != nullptr && !constant->isImplicit())
    return MemorySpace::Constant;
  return variable.hasAttr<clang::CUDADeviceAttr>() ? MemorySpace::Global : MemorySpace::Host;
}

/// A template's instances come out of a precompiled header in no particular order.
template <typename Range> auto inFixedOrder(Range instances) {
  using Key = std::pair<unsigned, std::string>;
  std::vector<std::pair<Key, decltype(*instances.begin())>> keyed;
  for (auto *instance : instances) {
    const clang::ASTContext &context = instance->getASTContext();
    Key key;
    if (const clang::SourceLocation point = instance->getPointOfInstantiation(); point.isValid())
      key.first = context.getSourceManager().getExpansionLineNumber(point);
    llvm::raw_string_ostream name(key.second);
    instance->getNameForDiagnostic(name, context.getPrintingPolicy(), /*Qualified=*/false);
    keyed.emplace_back(std::move(key), instance);
  }
  llvm::stable_sort(keyed, llvm::less_first());
  return llvm::to_vector(llvm::make_second_range(keyed));
}

} // namespace

llvm::StringRef classNameOf(clang::QualType type) {
  const clang::RecordDecl *record = type->getAsRecordDecl();
  return record != nullptr && record->getIdentifier() != nullptr ? record->getName() : "";
}

UnitLowering::UnitLowering(clang::Sema &sema, llvm::ArrayRef<clang::SourceLocation> errors,
                           Table &table)
    : synthesis(sema), table(table), architectureTests(sema), ast(synthesis.context()),
      mangler(ast.createMangleContext()) {
  llvm::copy_if(errors, std::back_inserter(this->errors),
                std::mem_fn(&clang::SourceLocation::isValid));
  fileIndex(ast.getSourceManager().getMainFileID());
}

UnitLowering::~UnitLowering() = default;

Program UnitLowering::run(llvm::function_ref<void(const clang::Decl &, Function &)> lower) {
  for (const clang::Decl *declaration : ast.getTraversalScope())
    findRoots(*declaration);
  for (; !pending.empty(); pending.pop_front()) {
    const auto [index, declaration] = pending.front();
    Function function = program.functions[index];
    lower(*declaration, function);
    program.functions[index] = std::move(function);
  }
  return std::move(program);
}

void UnitLowering::findRoots(const clang::Decl &declaration) {
  if (isLibrary(declaration))
    return;
  if (const auto *befriended = llvm::dyn_cast<clang::FriendDecl>(&declaration)) {
    if (const clang::NamedDecl *named = befriended->getFriendDecl())
      findRoots(*named);
  } else if (const auto *function = llvm::dyn_cast<clang::FunctionDecl>(&declaration)) {
    considerRoot(*function);
  } else if (const auto *variable = llvm::dyn_cast<clang::VarDecl>(&declaration)) {
    const clang::Expr *initial = variable->getInit();
    const clang::RecordDecl *record = variable->getType()->getAsRecordDecl();
    // A library's constructor changes only its own object.
    if (initial != nullptr && !variable->isTemplated() && !initial->containsErrors() &&
        spaceOf(*variable) == MemorySpace::Host && !variable->hasConstantInitialization() &&
        (record == nullptr || !isLibrary(*record)) && initial->HasSideEffects(ast))
      program.startup.push_back(globalIndex(*variable));
  } else if (const auto *generic = llvm::dyn_cast<clang::FunctionTemplateDecl>(&declaration)) {
    for (const clang::FunctionDecl *instance : inFixedOrder(generic->specializations()))
      considerRoot(*instance);
  } else if (const auto *record = llvm::dyn_cast<clang::ClassTemplateDecl>(&declaration)) {
    // A template may befriend itself.
    if (record->getFriendObjectKind() == clang::Decl::FOK_None)
      for (const clang::Decl *instance : inFixedOrder(record->specializations()))
        findRoots(*instance);
  } else if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl, clang::RecordDecl>(
                 declaration)) {
    for (const clang::Decl *member : llvm::cast<clang::DeclContext>(declaration).decls())
      findRoots(*member);
  }
}

void UnitLowering::considerRoot(const clang::FunctionDecl &function) {
  if (!function.doesThisDeclarationHaveABody() || function.isDependentContext() ||
      function.isImplicit())
    return;
  // A helper that cannot launch matters only if something calls it, here or in another file.
  const bool isHelper = function.hasAttr<clang::CUDADeviceAttr>() || function.isConstexpr();
  if (!isHelper || (function.isExternallyVisible() && !function.isInlined() &&
                    !function.isTemplateInstantiation()))
    functionIndex(function);
  if (isHelper)
    return;
  // A generic lambda may be called only by a library, whose code is not read.
  for (const clang::Decl *local : function.decls())
    if (const auto *closure = llvm::dyn_cast<clang::CXXRecordDecl>(local);
        closure != nullptr && closure->isGenericLambda())
      for (const clang::FunctionDecl *instance :
           inFixedOrder(closure->getDependentLambdaCallOperator()->specializations()))
        if (instance->doesThisDeclarationHaveABody())
          functionIndex(*instance);
}

std::string UnitLowering::linkNameOf(const clang::NamedDecl &declaration) {
  if (declaration.isInvalidDecl() || !mangler->shouldMangleDeclName(&declaration))
    return declaration.getNameAsString();
  clang::GlobalDecl global;
  if (const auto *constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(&declaration))
    global = clang::GlobalDecl(constructor, clang::Ctor_Complete);
  else if (const auto *destructor = llvm::dyn_cast<clang::CXXDestructorDecl>(&declaration))
    global = clang::GlobalDecl(destructor, clang::Dtor_Complete);
  else if (declaration.hasAttr<clang::CUDAGlobalAttr>())
    global = clang::GlobalDecl(llvm::cast<clang::FunctionDecl>(&declaration),
                               clang::KernelReferenceKind::Kernel);
  else
    global = clang::GlobalDecl(&declaration);
  std::string name;
  llvm::raw_string_ostream stream(name);
  mangler->mangleName(global, stream);
  return name;
}

bool UnitLowering::isCallback(clang::QualType type) const {
  type = type.getNonReferenceType();
  const clang::CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (record == nullptr || !record->hasDefinition())
    return type->isFunctionPointerType() || type->isFunctionType();
  return !record->lookup(ast.DeclarationNames.getCXXOperatorName(clang::OO_Call)).empty();
}

uint32_t UnitLowering::functionIndex(const clang::FunctionDecl &function) {
  const auto index = static_cast<uint32_t>(program.functions.size());
  const auto [entry, isNew] = indices.try_emplace(function.getCanonicalDecl(), index);
  if (!isNew)
    return entry->second;
  const clang::FunctionDecl *definition = nullptr;
  const clang::FunctionDecl &best = function.hasBody(definition) ? *definition : function;
  Function lowered;
  lowered.name = best.getNameAsString();
  lowered.range = rangeOf(best.getLocation());
  lowered.stamp = stampOf(best.getEndLoc());
  lowered.isKernel = best.hasAttr<clang::CUDAGlobalAttr>();
  const auto *type = best.getType()->getAs<clang::FunctionProtoType>();
  lowered.mayThrow = type != nullptr && !best.isExternC() &&
                     !clang::isUnresolvedExceptionSpec(type->getExceptionSpecType()) &&
                     !type->isNothrow();
  if (isLibrary(best)) {
    lowered.mayCallBack =
        best.getOverloadedOperator() == clang::OO_Call ||
        llvm::any_of(best.parameters(), [&](auto *each) { return isCallback(each->getType()); });
  } else {
    const auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(&best);
    lowered.isCalledIndirectly =
        method != nullptr &&
        (method->isVirtual() || best.getOverloadedOperator() == clang::OO_Call);
    lowered.differsOnHost = architectureTests.govern(best);
    lowered.isExported = best.isExternallyVisible() && !best.isInlined() &&
                         (definition == nullptr ||
                          best.getTemplateSpecializationKind() != clang::TSK_ImplicitInstantiation);
    lowered.isConstructor = llvm::isa<clang::CXXConstructorDecl>(best);
    if (lowered.isExported || lowered.isKernel || definition == nullptr)
      lowered.linkName = linkNameOf(best);
  }
  program.functions.push_back(std::move(lowered));
  pending.emplace_back(index, &best);
  return index;
}

uint32_t UnitLowering::add(Function made) {
  program.functions.push_back(std::move(made));
  return static_cast<uint32_t>(program.functions.size() - 1);
}

uint32_t UnitLowering::virtualTableIndex(const clang::CXXRecordDecl &record,
                                         llvm::function_ref<Global()> make) {
  if (const auto known = indices.find(&record); known != indices.end())
    return known->second;
  Global made = make();
  program.globals.push_back(std::move(made));
  return indices[&record] = static_cast<uint32_t>(program.globals.size() - 1);
}

bool isManaged(const clang::VarDecl &variable) {
  return llvm::any_of(variable.specific_attrs<clang::AnnotateAttr>(),
                      [](const auto *note) { return note->getAnnotation() == "managed"; });
}

uint32_t UnitLowering::globalIndex(const clang::VarDecl &variable) {
  const auto index = static_cast<uint32_t>(program.globals.size());
  const auto [entry, isNew] = indices.try_emplace(variable.getCanonicalDecl(), index);
  if (!isNew)
    return entry->second;
  const clang::VarDecl *initialised = nullptr;
  const clang::Expr *initial = variable.getAnyInitializer(initialised);
  const clang::VarDecl &best = initial != nullptr ? *initialised : *variable.getMostRecentDecl();
  Global global;
  global.variable = describe(best);
  global.space = spaceOf(best);
  global.isExported = best.isExternallyVisible();
  global.isDynamicShared = global.space == MemorySpace::Shared && best.hasExternalStorage();
  global.isConst = best.getType().isConstant(ast) || best.getType()->isReferenceType();
  global.isManaged = isManaged(best);
  if (best.hasGlobalStorage() && (global.space != MemorySpace::Host || !global.isConst))
    global.linkName = linkNameOf(best);
  if (initial != nullptr && global.space != MemorySpace::Shared) {
    global.initialiser = program.functions.size();
    pending.emplace_back(*global.initialiser, &best);
    program.functions.emplace_back();
  }
  program.globals.push_back(std::move(global));
  return index;
}

uint32_t UnitLowering::layoutIndex(clang::QualType type) {
  const auto [entry, isNew] =
      layouts.try_emplace(type.getCanonicalType().getTypePtr(), program.layouts.size());
  if (isNew) {
    Layout layout;
    layout.bytes = sizeOf(type).value_or(0);
    if (layout.bytes != 0)
      layout.alignment = ast.getTypeAlignInChars(type.getCanonicalType()).getQuantity();
    layout.isGuessed = hasGuessedSize(type);
    addLeaves(type, 0, "", layout);
    program.layouts.push_back(std::move(layout));
  }
  return entry->second;
}

void UnitLowering::addLeaves(clang::QualType type, uint64_t offset, const std::string &name,
                             Layout &layout) {
  const clang::ConstantArrayType *array = ast.getAsConstantArrayType(type);
  const clang::RecordDecl *record = type->getAsRecordDecl();
  if (!sizeOf(type) || layout.leaves.size() >= kMostLeaves) {
    layout.isComplete = false;
    return;
  }
  if (const ScalarType scalar = scalarType(type); !scalar.isVoid()) {
    layout.leaves.push_back({static_cast<uint32_t>(offset), scalar, name});
  } else if (array != nullptr && array->getZExtSize() <= kLongestListedArray) {
    const uint64_t stride = sizeOf(array->getElementType()).value_or(0);
    for (uint64_t at = 0; at < array->getZExtSize(); ++at)
      addLeaves(array->getElementType(), offset + (at * stride),
                name + "[" + std::to_string(at) + "]", layout);
  } else if (record != nullptr && !record->isUnion()) {
    addRecordLeaves(*record->getDefinition(), offset, name, layout);
  } else if (record == nullptr ||
             !addAliasedLeaves(*record->getDefinition(), offset, name, layout)) {
    layout.isComplete = false;
  }
}

// Vector types have `x, y`, `width, height` and an array as names for the same numbers.
bool UnitLowering::addAliasedLeaves(const clang::RecordDecl &aliases, uint64_t offset,
                                    const std::string &name, Layout &layout) {
  std::map<uint32_t, Layout::Leaf> leaves;
  for (const clang::FieldDecl *field : aliases.fields()) {
    Layout member;
    addLeaves(field->getType(), offset,
              field->isAnonymousStructOrUnion() ? name : name + "." + field->getNameAsString(),
              member);
    const auto bytes = llvm::map_range(member.leaves, [](auto &leaf) { return leaf.type.bytes(); });
    if (field->isBitField() || !member.isComplete ||
        llvm::sum_of(bytes, uint64_t{0}) != sizeOf(field->getType()))
      return false;
    for (const Layout::Leaf &leaf : member.leaves)
      if (leaves.try_emplace(leaf.offset, leaf).first->second.type != leaf.type)
        return false;
  }
  llvm::append_range(layout.leaves, llvm::make_second_range(leaves));
  return true;
}

void UnitLowering::addRecordLeaves(const clang::RecordDecl &record, uint64_t offset,
                                   const std::string &name, Layout &layout) {
  if (const auto *derived = llvm::dyn_cast<clang::CXXRecordDecl>(&record)) {
    for (const clang::CXXBaseSpecifier &base : derived->bases()) {
      if (base.isVirtual()) {
        layout.isComplete = false;
        continue;
      }
      addLeaves(base.getType(), offset + offsetOf(*base.getType()->getAsCXXRecordDecl(), *derived),
                name, layout);
    }
  }
  for (const clang::FieldDecl *field : record.fields()) {
    if (!field->isBitField())
      addLeaves(field->getType(), offset + offsetOf(*field),
                frontend::isAbsentType(ast.getCanonicalTagType(&record)) ||
                        field->isAnonymousStructOrUnion()
                    ? name
                    : name + "." + field->getNameAsString(),
                layout);
  }
}

ScalarType UnitLowering::scalarType(clang::QualType type) const {
  if (type.isNull() || type->isDependentType())
    return kVoid;
  if (type->isBooleanType())
    return kBool;
  if (type->isPointerType() || type->isReferenceType() || type->isNullPtrType())
    return kPointer;
  // Its member's offset plus 1, so that null is 0.
  if (type->isMemberDataPointerType())
    return kInt64;
  const bool isInteger = type->isIntegralOrEnumerationType();
  if ((!isInteger && !type->isRealFloatingType()) || type->isIncompleteType())
    return kVoid;
  const auto bits = static_cast<uint8_t>(ast.getTypeSize(type));
  // Wider integers would grow the analyser's own, so they are left as opaque as floats.
  if (!isInteger || bits > 64)
    return {ScalarType::Kind::Float, bits};
  return {type->isSignedIntegerOrEnumerationType() ? ScalarType::Kind::Signed
                                                   : ScalarType::Kind::Unsigned,
          bits};
}

bool UnitLowering::isAggregate(clang::QualType type) const {
  return !type.isNull() && !type->isVoidType() && !type->isPlaceholderType() &&
         !type->isFunctionType() && scalarType(type).isVoid();
}

std::optional<uint64_t> UnitLowering::sizeOf(clang::QualType type) const {
  if (type.isNull())
    return std::nullopt;
  type = type.getCanonicalType();
  if (type->isDependentType() || type->containsErrors() || type->isIncompleteType() ||
      type->isFunctionType() || type->isPlaceholderType() || type->isUndeducedType() ||
      !type->isConstantSizeType())
    return std::nullopt;
  if (type->isReferenceType())
    return kPointer.bytes();
  const clang::RecordDecl *record = ast.getBaseElementType(type)->getAsRecordDecl();
  if (record != nullptr && record->isInvalidDecl())
    return std::nullopt;
  return ast.getTypeSizeInChars(type).getQuantity();
}

bool UnitLowering::hasGuessedSize(clang::QualType type) const {
  const clang::CXXRecordDecl *record =
      type.isNull() ? nullptr : ast.getBaseElementType(type)->getAsCXXRecordDecl();
  if (record == nullptr || !record->hasDefinition())
    return false;
  if (const auto known = guessedRecords.find(record); known != guessedRecords.end())
    return known->second;
  const auto isGuessed = [&](const auto &part) { return hasGuessedSize(part.getType()); };
  const bool result = frontend::isAbsentType(ast.getBaseElementType(type)) ||
                      classNameOf(ast.getBaseElementType(type)) == "AbsentBase" ||
                      llvm::any_of(record->bases(), isGuessed) ||
                      llvm::any_of(llvm::make_pointee_range(record->fields()), isGuessed);
  return guessedRecords[record] = result;
}

int64_t UnitLowering::targetBytesOf(clang::QualType type) const {
  if (!type->isPointerType())
    return 0;
  const clang::QualType target = type->getPointeeType();
  if (hasGuessedSize(target))
    return kUntyped;
  if (const std::optional<uint64_t> bytes = sizeOf(target))
    return static_cast<int64_t>(*bytes);
  return target->isRecordType() ? kHandle : kUntyped;
}

bool UnitLowering::isPacked(const clang::FieldDecl &field) {
  const clang::RecordDecl &record = *field.getParent();
  return field.hasAttr<clang::PackedAttr>() || record.hasAttr<clang::PackedAttr>() ||
         record.hasAttr<clang::MaxFieldAlignmentAttr>();
}

MemorySpace UnitLowering::spaceOfNew(clang::QualType type) const {
  const clang::CXXRecordDecl *record = ast.getBaseElementType(type)->getAsCXXRecordDecl();
  const auto usesGlobalNew = [&](const clang::CXXRecordDecl *each) {
    return llvm::all_of(
        std::array{clang::OO_New, clang::OO_Array_New}, [&](clang::OverloadedOperatorKind name) {
          return each->lookup(ast.DeclarationNames.getCXXOperatorName(name)).empty();
        });
  };
  return record == nullptr || !record->hasDefinition() ||
                 (usesGlobalNew(record) && record->forallBases(usesGlobalNew))
             ? MemorySpace::Host
             : MemorySpace::Global;
}

uint64_t UnitLowering::offsetOf(const clang::FieldDecl &field) const {
  // A struct with a member of unknown type has no layout; any distinct offsets will do for it.
  constexpr uint64_t kSpacing = 4096;
  if (field.getParent()->isInvalidDecl() || field.isInvalidDecl())
    return field.getFieldIndex() * kSpacing;
  const unsigned bits = field.isBitField() ? std::max(field.getBitWidthValue(), 1U) : 1;
  return (ast.getFieldOffset(&field) + bits - 1) / 8;
}

uint64_t UnitLowering::offsetOf(const clang::CXXRecordDecl &base,
                                const clang::CXXRecordDecl &derived) const {
  if (derived.isInvalidDecl())
    return 0;
  return ast.getASTRecordLayout(&derived).getBaseClassOffset(&base).getQuantity();
}

Variable UnitLowering::describe(const clang::VarDecl &variable) {
  return {isLibrary(variable) ? "" : variable.getNameAsString(), rangeOf(variable.getLocation()),
          sizeOf(variable.getType()), hasGuessedSize(variable.getType())};
}

bool UnitLowering::isLibrary(const clang::Decl &declaration) const {
  const clang::SourceLocation location = declaration.getLocation();
  if (const auto *function = llvm::dyn_cast<clang::FunctionDecl>(&declaration);
      function != nullptr && function->getBuiltinID() != 0 && !function->hasBody())
    return true;
  return location.isInvalid() || ast.getSourceManager().isInSystemHeader(location);
}

bool UnitLowering::isFollowed(const clang::FunctionDecl &function) const {
  const clang::FunctionDecl *definition = nullptr;
  if (!function.hasBody(definition) || definition->getBody() == nullptr)
    return false;
  if (!isLibrary(*definition) || frontend::isModel(*definition))
    return true;
  // The constexpr code of these libraries is small and worth following: pair, array, span, irange.
  const auto *scope = llvm::dyn_cast<clang::NamespaceDecl>(function.getEnclosingNamespaceContext());
  const auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(&function);
  if (method != nullptr && !method->getParent()->hasTrivialDestructor())
    return false;
  while (scope != nullptr && scope->isInline())
    scope = llvm::dyn_cast<clang::NamespaceDecl>(scope->getParent());
  return function.isConstexpr() && scope != nullptr &&
         llvm::is_contained({"std", "c10"}, scope->getName());
}

uint32_t UnitLowering::fileIndex(clang::FileID file) {
  const auto [entry, isNew] = files.try_emplace(file, program.files.size());
  if (isNew) {
    const clang::SourceManager &sources = ast.getSourceManager();
    program.files.emplace_back(sources.getFilename(sources.getLocForStartOfFile(file)));
  }
  return entry->second;
}

SourceRange UnitLowering::rangeOf(clang::SourceRange range) {
  if (range.getBegin().isInvalid())
    return {};
  const clang::SourceManager &sources = ast.getSourceManager();
  const auto [file, begin] = sources.getDecomposedLoc(sources.getFileLoc(range.getBegin()));
  SourceRange result{fileIndex(file), sources.getLineNumber(file, begin),
                     sources.getColumnNumber(file, begin), 1};
  if (range.getEnd().isInvalid())
    return result;
  const clang::SourceLocation last = sources.getFileLoc(range.getEnd());
  if (const auto [endFile, end] = sources.getDecomposedLoc(last); endFile == file && end >= begin) {
    const unsigned length =
        end - begin + clang::Lexer::MeasureTokenLength(last, sources, ast.getLangOpts());
    const llvm::StringRef text = sources.getBufferData(file).substr(begin, length);
    result.length = static_cast<uint32_t>(std::min(text.size(), text.find_first_of("\r\n")));
  }
  return result;
}

std::string UnitLowering::stampOf(clang::SourceLocation token) const {
  const clang::SourceManager &sources = ast.getSourceManager();
  const clang::SourceLocation written = sources.getSpellingLoc(token);
  if (token.isInvalid() || written == sources.getFileLoc(token) ||
      sources.isInSystemHeader(written))
    return "";
  return (llvm::sys::path::filename(sources.getFilename(written)) + ":" +
          llvm::Twine(sources.getSpellingLineNumber(written)))
      .str();
}

std::string UnitLowering::spellingOf(clang::SourceRange range) const {
  const llvm::StringRef text = clang::Lexer::getSourceText(
      clang::CharSourceRange::getTokenRange(range), ast.getSourceManager(), ast.getLangOpts());
  return text.take_until([](char c) { return c == '\n' || c == '\r'; })
      .take_front(kLongestSpelling)
      .str();
}

llvm::SmallVector<size_t> UnitLowering::errorsIn(clang::SourceRange range) const {
  llvm::SmallVector<size_t> found;
  if (errors.empty() || range.isInvalid())
    return found;
  const clang::SourceManager &sources = ast.getSourceManager();
  const auto [file, begin] = sources.getDecomposedLoc(sources.getFileLoc(range.getBegin()));
  const unsigned end = sources.getFileOffset(sources.getFileLoc(range.getEnd()));
  // All the code of a macro lies at its use, so there it is the order of the tokens that counts.
  const auto isBeforeInMacro = [&](clang::SourceLocation first, clang::SourceLocation second) {
    return first.isMacroID() && second.isMacroID() &&
           sources.getFileLoc(first) == sources.getFileLoc(second) &&
           sources.isBeforeInTranslationUnit(first, second);
  };
  for (const auto [index, error] : llvm::enumerate(errors)) {
    const auto [errorFile, offset] = sources.getDecomposedLoc(sources.getFileLoc(error));
    if (errorFile == file && begin <= offset && offset <= end &&
        !isBeforeInMacro(error, range.getBegin()) && !isBeforeInMacro(range.getEnd(), error))
      found.push_back(index);
  }
  return found;
}

} // namespace indexlint::lower
