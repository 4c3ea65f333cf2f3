#include "checks/contracts/Handles.h"

#include "checks/model/print/Names.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"

#include <cstdlib>
#include <memory>

namespace indexlint::contracts {
namespace {

/// With a parameter's name at its start replaced by that parameter's position.
std::string portableName(const Entry &entry, llvm::StringRef name) {
  const llvm::StringRef first =
      name.take_while([](char letter) { return llvm::isAlnum(letter) || letter == '_'; });
  const std::vector<std::string> parameters = parameterNamesOf(*entry.function);
  const auto found = llvm::find(parameters, first);
  return first.empty() || found == parameters.end()
             ? name.str()
             : ("$" + llvm::Twine(found - parameters.begin()) + name.substr(first.size())).str();
}

llvm::StringRef memberIn(llvm::StringRef name) { return name.substr(name.find_last_of(".>") + 1); }

} // namespace

ExprSet sizesOf(const Entry &entry) {
  std::vector<Expr> values = entry.arguments;
  llvm::append_range(values, entry.returning);
  for (const Launch &launch : entry.launches) {
    llvm::append_range(values,
                       llvm::concat<const Expr>(launch.facts, launch.grid.axes, launch.block.axes));
    values.push_back(launch.dynamicSharedBytes);
    for (const Access &access : launch.accesses) {
      values.push_back(access.offset);
      llvm::append_range(values, access.path);
    }
  }
  return symbolsOf(values, Traits::sizes());
}

Handle handleOf(const Entry &entry, Expr size) {
  return {entry.routes.lookup(size).str(), portableName(entry, size.name())};
}

Handle handleOf(const Entry &entry, const Launch &launch, BufferId buffer) {
  const auto route = entry.bufferRoutes.find(buffer);
  return {route != entry.bufferRoutes.end() ? route->second.str() : "",
          portableName(entry, launch.buffers.at(buffer).name)};
}

std::optional<uint32_t> find(llvm::ArrayRef<Handle> known, const Handle &wanted) {
  const bool isArgument = !wanted.route.empty() && !llvm::StringRef(wanted.route).contains('@');
  const Handle *found = llvm::find_if(known, [&](const Handle &each) {
    return !wanted.route.empty() && each.route == wanted.route &&
           (isArgument || memberIn(each.name) == memberIn(wanted.name));
  });
  // A member moves when another is added before it.
  const auto isNamesake = [&](const Handle &each) { return each.name == wanted.name; };
  if (found == known.end() && !isArgument && !wanted.name.empty() &&
      llvm::count_if(known, isNamesake) == 1)
    found = llvm::find_if(known, isNamesake);
  return found != known.end() ? std::optional<uint32_t>(found - known.begin()) : std::nullopt;
}

bool isOfCaller(const Buffer &buffer) {
  return buffer.space == MemorySpace::Global && !buffer.isIndirect &&
         (!buffer.bytes || buffer.isGiven);
}

std::string identityOf(const Entry &entry) {
  if (!entry.function->linkName.empty())
    return entry.function->linkName;
  // The kernel's template arguments tell a launcher's instantiations apart. Its parameters are the
  // launcher's own business, and may change.
  llvm::ItaniumPartialDemangler demangler;
  const std::string mangled = entry.launches.empty() ? "" : entry.launches[0].kernel->linkName;
  const std::unique_ptr<char, decltype(&std::free)> kernel(
      demangler.partialDemangle(mangled.c_str()) ? nullptr
                                                 : demangler.getFunctionName(nullptr, nullptr),
      std::free);
  return entry.function->name + "@" + (kernel ? kernel.get() : mangled);
}

std::string signatureOf(const Function &function) {
  return llvm::join(llvm::map_range(function.parameters,
                                    [](const Parameter &parameter) {
                                      return parameter.type.isInteger() ? "integer"
                                                                        : nameOf(parameter.type);
                                    }),
                    ", ");
}

std::vector<std::string> parameterNamesOf(const Function &function) {
  std::vector<std::string> names;
  for (const Variable &parameter :
       llvm::ArrayRef(function.locals).take_front(function.parameters.size()))
    names.push_back(parameter.name);
  return names;
}

} // namespace indexlint::contracts
