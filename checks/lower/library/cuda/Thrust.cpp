#include "checks/lower/library/ElementKernel.h"
#include "checks/lower/library/Row.h"
#include "checks/lower/library/Submission.h"

#include "clang/AST/DeclTemplate.h"

namespace indexlint::lower {
namespace {

using llvm::is_contained;
using llvm::StringRef;

/// Whether the type is, or is made of, one that passes the test.
bool mentions(clang::QualType type, llvm::function_ref<bool(clang::QualType)> test,
              unsigned depth = 0) {
  constexpr unsigned kDeepestType = 8;
  if (test(type))
    return true;
  const auto *instance =
      llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
  const auto passes = [&](const clang::TemplateArgument &argument) {
    const auto parts = argument.getKind() == clang::TemplateArgument::Pack
                           ? argument.pack_elements()
                           : llvm::ArrayRef(argument);
    return llvm::any_of(parts, [&](const clang::TemplateArgument &part) {
      return part.getKind() == clang::TemplateArgument::Type &&
             mentions(part.getAsType(), test, depth + 1);
    });
  };
  return instance != nullptr && depth < kDeepestType &&
         llvm::any_of(instance->getTemplateArgs().asArray(), passes);
}

/// A counter serves either side, so the other iterators decide. With none, it is the device.
bool pointsToDevice(llvm::ArrayRef<const clang::Expr *> arguments) {
  const auto anyIs = [&](llvm::function_ref<bool(clang::QualType)> test) {
    return llvm::any_of(arguments, [&](auto *each) { return mentions(each->getType(), test); });
  };
  return anyIs([](clang::QualType type) { return classNameOf(type) == "device_ptr"; }) ||
         (anyIs([](clang::QualType type) { return classNameOf(type) == "counting_iterator"; }) &&
          !anyIs([](clang::QualType type) { return type->isObjectPointerType(); }));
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
  if (const clang::CXXRecordDecl *policy = first.getType()->getAsCXXRecordDecl();
      policy != nullptr &&
      llvm::any_of(std::array{"::cpp::", "::omp::", "::tbb::", "::seq_t"},
                   [name = policy->getQualifiedNameAsString()](const char *system) {
                     return StringRef(name).contains(system);
                   }))
    return false;
  return classNameOf(call[0].getType()).contains("policy") || pointsToDevice(call.arguments);
}

/// An iterator that is one word: a pointer into device memory, or a counter.
struct Cursor {
  NodeId word;
  clang::QualType element;
  bool isCounter = false;
  Spelled source = {};
};

/// Its word is not filled in.
std::optional<Cursor> cursorOfType(clang::QualType type) {
  const StringRef name = classNameOf(type);
  if (type->isPointerType())
    return Cursor{0, type->getPointeeType()};
  if (name == "normal_iterator" && !typeArgumentOf(type).isNull())
    return cursorOfType(typeArgumentOf(type));
  if (name == "device_ptr" ||
      (name == "counting_iterator" && typeArgumentOf(type)->isIntegerType()))
    return Cursor{0, typeArgumentOf(type), name == "counting_iterator"};
  return std::nullopt;
}

std::optional<Cursor> cursorAt(LibraryCall &call, const clang::Expr &iterator,
                               llvm::function_ref<NodeId()> evaluate) {
  std::optional<Cursor> cursor = cursorOfType(LibraryCall::writtenType(iterator));
  if (!cursor || !call.unit.sizeOf(cursor->element))
    return std::nullopt;
  const ScalarType type = cursor->isCounter ? call.unit.scalarType(cursor->element) : kPointer;
  cursor->word = iterator.getType()->isRecordType() ? call.keep(call.nodes.load(type, evaluate()))
                                                    : evaluate();
  cursor->source = call.lowering.spell(iterator);
  cursor->source.text = StringRef(cursor->source.text).split('.').first.str();
  return cursor;
}

std::optional<Cursor> cursorAt(LibraryCall &call, size_t position) {
  return cursorAt(call, call[position], [&] { return call.argument(position); });
}

NodeId moved(FunctionLowering &lowering, const Cursor &cursor, NodeId word, NodeId by) {
  return cursor.isCounter
             ? lowering.nodes.binary(Operator::Add, word, by)
             : lowering.nodes.offset(
                   word, by,
                   static_cast<int64_t>(lowering.unit.sizeOf(cursor.element).value_or(1)));
}

Meaning moveIterator(LibraryCall &call) {
  const size_t last = call.count() - 1;
  const auto cursor = call.site.object != nullptr
                          ? cursorAt(call, *call.site.object, [&] { return call.object(); })
                          : cursorAt(call, 0);
  if (!cursor || !call.site.destination || !call[last].getType()->isIntegerType())
    return std::nullopt;
  const NodeId by = call.argument(last, kInt64);
  return call.yield(moved(call.lowering, *cursor, cursor->word,
                          call.name == "operator+"
                              ? by
                              : call.nodes.binary(Operator::Subtract, call.nodes.constant(0), by)));
}

/// Conversions between a pointer and its wrappers, and from a number to a counter.
Meaning wrapOrUnwrap(LibraryCall &call) {
  const std::optional<Cursor> result = cursorOfType(call.site.expression->getType());
  if (!result || call.count() != 1)
    return std::nullopt;
  if (result->isCounter && call[0].getType()->isIntegerType())
    return call.yield(call.argument(0, call.unit.scalarType(result->element)));
  const std::optional<Cursor> given = cursorAt(call, 0);
  return given && given->isCounter == result->isCounter ? Meaning(call.yield(given->word))
                                                        : std::nullopt;
}

/// `result = function(inputs...)` for each element. The result or the function may be absent.
struct Algorithm {
  NodeId count;
  std::vector<Cursor> inputs;
  std::optional<Cursor> output;
  std::optional<size_t> function;
};

Meaning runAlgorithm(LibraryCall &call, const Algorithm &algorithm) {
  clang::ASTContext &context = call.unit.context();
  const clang::SourceLocation place = call.site.expression->getExprLoc();
  std::vector<Capture> captures;
  std::vector<Cursor> cursors = algorithm.inputs;
  if (algorithm.output)
    cursors.push_back(*algorithm.output);
  captures.reserve(cursors.size());
  for (const Cursor &cursor : cursors)
    captures.push_back(
        {cursor.word, cursor.isCounter ? cursor.element : context.VoidPtrTy, cursor.source.text});
  const clang::QualType functor =
      algorithm.function ? call[*algorithm.function].getType() : clang::QualType();
  if (algorithm.function && !functor->isRecordType())
    return std::nullopt;
  const bool isUsers = algorithm.function && !call.unit.isLibrary(*functor->getAsRecordDecl());
  if (isUsers)
    captures.push_back({call.argument(*algorithm.function), functor, "function"});

  return launchPerElement(
      call, algorithm.count, captures,
      [&](FunctionLowering &inner, NodeId index, llvm::ArrayRef<NodeId> given) -> Meaning {
        Steps steps;
        llvm::SmallVector<const clang::Expr *> arguments;
        for (const auto [cursor, word] : llvm::zip(algorithm.inputs, given)) {
          const NodeId element = inner.nodes.keep(moved(inner, cursor, word, index), steps);
          if (!cursor.isCounter)
            steps.push_back(touch(inner, element, cursor.element, false, cursor.source));
          arguments.push_back(inner.standIn(element, cursor.element,
                                            cursor.isCounter ? clang::VK_PRValue : clang::VK_LValue,
                                            place));
        }
        if (isUsers) {
          const clang::Expr *called = call.unit.synthesis.call(
              *inner.standIn(given.back(), functor, clang::VK_LValue, place), arguments, {}, place);
          if (called == nullptr)
            return std::nullopt;
          steps.push_back(inner.lower(*called));
        }
        if (const auto &output = algorithm.output; output && !output->isCounter)
          steps.push_back(touch(inner, moved(inner, *output, given[arguments.size()], index),
                                output->element, true, output->source));
        return inner.nodes.sequence(steps);
      });
}

/// The arguments are a policy or none, a range, further iterators, and then a function or a value.
Meaning algorithm(LibraryCall &call) {
  NodeBuilder &nodes = call.nodes;
  if (!isDeviceAlgorithm(call.site))
    return std::nullopt;
  size_t next = classNameOf(call[0].getType()).contains("policy") ? 1 : 0;
  if (call.count() < next + 2)
    return std::nullopt;
  const std::optional<Cursor> first = cursorAt(call, next++);
  const bool isCounted = call.name.ends_with("_n");
  const std::optional<Cursor> last = isCounted ? first : cursorAt(call, next);
  if (!first || !last || (isCounted && !call[next].getType()->isIntegerType()))
    return std::nullopt;
  const auto stride =
      static_cast<int64_t>(first->isCounter ? 1 : call.unit.sizeOf(first->element).value_or(1));
  const auto wide = [&](NodeId word) { return first->isCounter ? nodes.cast(kInt64, word) : word; };
  Algorithm plan{isCounted ? call.argument(next)
                           : nodes.binary(Operator::Divide,
                                          nodes.binary(Operator::Subtract, kInt64, wide(last->word),
                                                       wide(first->word)),
                                          nodes.constant(stride)),
                 {*first},
                 std::nullopt,
                 std::nullopt};
  const bool takesFunction = !is_contained({"fill", "fill_n", "sequence"}, call.name);
  if (takesFunction)
    plan.function = call.count() - 1;
  if (call.name == "transform") {
    for (++next; next + 1 < call.count(); ++next) {
      if (plan.output)
        plan.inputs.push_back(*plan.output);
      if (plan.output = cursorAt(call, next); !plan.output)
        return std::nullopt;
    }
  } else if (!call.name.starts_with("for_each")) {
    plan.output = first;
    plan.inputs = {{nodes.constant(0), call.unit.context().getPointerDiffType(), true}};
  }
  const Meaning launched = runAlgorithm(call, plan);
  return launched ? Meaning(nodes.sequence({*launched, call.yieldUnknown()})) : std::nullopt;
}

Meaning notFollowed(LibraryCall &call) {
  if (isDeviceAlgorithm(call.site))
    call.unit.noteForeignLaunch(call.unit.rangeOf(call.site.expression->getExprLoc()),
                                "Thrust makes it");
  return std::nullopt;
}

} // namespace

// Each reads its first range. The others' lengths, and whether they are touched at all, vary.
std::optional<Steps> touchesOfAlgorithm(FunctionLowering &lowering, const CallSite &site,
                                        llvm::ArrayRef<NodeId> arguments) {
  if (!isDeviceAlgorithm(site))
    return std::nullopt;
  Steps pointers;
  for (const auto [given, value] : llvm::zip_equal(site.arguments, arguments)) {
    const std::optional<Cursor> cursor = cursorOfType(given->getType());
    if (cursor && !cursor->isCounter && given->isPRValue())
      pointers.push_back(given->getType()->isPointerType() ? value
                                                           : lowering.nodes.load(kPointer, value));
    else if (!classNameOf(given->getType()).contains("policy"))
      break;
  }
  Steps touches;
  const StringRef name = site.name;
  if (pointers.size() >= 2 && !name.ends_with("_n"))
    touches.push_back(streamOp(lowering,
                               name.contains("sort") && !name.contains("sorted") ? StreamOp::Write
                                                                                 : StreamOp::Read,
                               {pointers[0], pointers[1]}));
  if (pointers.size() == 3 && (name == "copy" || name.ends_with("clusive_scan")))
    touches.push_back(streamOp(lowering, StreamOp::Write, pointers[2]));
  return touches;
}

Rows thrustRows() {
  static constexpr Row kRows[] = {
      {"thrust::device_ptr, thrust::pointer, thrust::device_reference, thrust::reference",
       "get, operator&", "return pointer(this)"},
      {"thrust", "raw_pointer_cast, device_pointer_cast, make_counting_iterator", 1, wrapOrUnwrap},
      {"thrust::device_ptr, thrust::normal_iterator, thrust::counting_iterator", "new", 1,
       wrapOrUnwrap},
      {"thrust::...", "on", ""},
      {"thrust...", "operator+, operator-", 1, moveIterator},
      {"thrust", "for_each, for_each_n, transform, tabulate, fill, fill_n, sequence", 2, algorithm},
      {"thrust", "...", 2, notFollowed},
  };
  return kRows;
}

} // namespace indexlint::lower
