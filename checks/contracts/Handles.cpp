#include "checks/contracts/Handles.h"

#include "checks/model/print/Names.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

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
  for (const Launch &copy : entry.transfers) {
    llvm::append_range(values, copy.facts);
    llvm::append_values(values, copy.transfer.offset, copy.transfer.bytes);
  }
  return symbolsOf(values, Traits::sizes());
}

Handle handleOf(const Entry &entry, Expr size) {
  return {entry.routes.lookup(size).str(), portableName(entry, size.name())};
}

Handle handleOf(const Entry &entry, BufferId buffer, llvm::StringRef name) {
  const auto route = entry.bufferRoutes.find(buffer);
  return {route != entry.bufferRoutes.end() ? route->second.str() : "", portableName(entry, name)};
}

Handle handleOf(const Entry &entry, const Launch &launch, BufferId buffer) {
  return handleOf(entry, buffer, launch.buffers.at(buffer).name);
}

std::string nameOf(const Entry &entry, const Handle &handle) {
  const std::vector<std::string> parameters = parameterNamesOf(*entry.function);
  llvm::StringRef rest = handle.name;
  size_t position = 0;
  return rest.consume_front("$") && !rest.consumeInteger(10, position) &&
                 position < parameters.size()
             ? parameters[position] + rest.str()
             : handle.name;
}

bool isOfArguments(const Handle &handle) {
  return !handle.route.empty() || handle.name.starts_with('$');
}

uint64_t unseenWritersOf(const Entry &entry) {
  return llvm::count_if(entry.handOvers, std::mem_fn(&HandOver::mayWrite));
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
  return entry.function->name + "@" +
         (entry.launches.empty() ? "" : qualifiedNameOf(entry.launches[0].kernel->linkName));
}

std::string signatureOf(const Function &function) {
  return llvm::join(llvm::map_range(function.parameters,
                                    [](const Parameter &parameter) {
                                      return parameter.type.isInteger() ? "integer"
                                                                        : nameOf(parameter.type);
                                    }),
                    ", ");
}

bool takesSameCalls(const Function &function, const EntrySamples &before) {
  const std::vector<std::string> parameters = parameterNamesOf(function);
  return signatureOf(function) == before.signature &&
         (parameters == before.parameters ||
          !std::ranges::is_permutation(parameters, before.parameters));
}

std::vector<std::string> parameterNamesOf(const Function &function) {
  std::vector<std::string> names;
  for (const Variable &parameter :
       llvm::ArrayRef(function.locals).take_front(function.parameters.size()))
    names.push_back(parameter.name);
  return names;
}

} // namespace indexlint::contracts
