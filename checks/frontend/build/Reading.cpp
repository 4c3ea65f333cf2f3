#include "checks/frontend/build/Reading.h"

#include "checks/frontend/build/ClangArguments.h"
#include "checks/frontend/text/Lexer.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

namespace indexlint::frontend {
namespace {

using llvm::StringRef;

constexpr size_t kMostMacros = 3;
constexpr size_t kMostCandidates = 12;

/// The newest come first, since it is mostly their code that is dropped.
constexpr Architecture kArchitectures[] = {
    {90, 'a'}, {100, 'a'}, {103, 'a'}, {110, 'a'}, {120, 'a'}, {121, 'a'}, {89},
    {86},      {80},       {75},       {70},       {61},       {60},       {52}};

/// Code for another compiler, system or vendor is not this file's CUDA.
bool isForeign(StringRef macro) {
  return macro.starts_with("_") ||
         llvm::any_of(std::array{"HIP", "ROCM", "AMD", "MUSA", "SYCL", "OPENCL", "WIN32"},
                      [&](const char *word) {
                        return llvm::any_of(llvm::split(macro, '_'),
                                            [&](StringRef part) { return part.starts_with(word); });
                      });
}

/// A 0 is mostly a default under `#ifndef`.
bool isOff(const Macro &macro) {
  return macro.state == Macro::State::Undefined ||
         (macro.state == Macro::State::Defined && StringRef(macro.text).trim() == "0");
}

std::optional<Macro> macroOfArchitecture(StringRef name, Architecture architecture) {
  const std::string number = std::to_string(architecture.number);
  if (name == "__CUDA_ARCH__")
    return Macro{Macro::State::Defined, number + "0"};
  if (!name.starts_with("__CUDA_ARCH_FEAT") && !name.ends_with("_SPECIFIC__"))
    return std::nullopt;
  if (architecture.suffix == '\0' || (name.contains("FEAT") && !name.contains("SM" + number + "_")))
    return Macro{};
  return Macro{Macro::State::Defined, number + "0"};
}

class ReadingSearch {
public:
  ReadingSearch(StringRef condition, MacroTable known, const Compilation &compilation)
      : condition(condition), known(known) {
    std::vector<std::string> values{"1"};
    llvm::SetVector<StringRef> names;
    for (const Lexeme &lexeme : lexCode(condition)) {
      if (uint32_t number = 0; !lexeme.spelling.getAsInteger(0, number))
        llvm::append_values(values, std::to_string(number), std::to_string(number + 1ULL));
      else if (lexeme.kind == Lexeme::Kind::Name && lexeme.spelling != "defined" &&
               !compilation.hasFlagsOfBuild && !isForeign(lexeme.spelling) &&
               isOff(known(lexeme.spelling)) && !isMacroInFlags(compilation.flags, lexeme.spelling))
        names.insert(lexeme.spelling);
    }
    // Builds pass the architecture on to host code under names of their own.
    for (const StringRef name : names)
      if (name.ends_with("_ARCH"))
        candidates.push_back(
            (name + "=" + llvm::Twine(compilation.architecture.number) + "0").str());
    for (const std::string &value : values)
      for (const StringRef name : names)
        if (std::string macro = (name + "=" + value).str();
            candidates.size() < kMostCandidates && !llvm::is_contained(candidates, macro))
          candidates.push_back(std::move(macro));
  }

  /// Whether so many more of the candidates from `first` on make the condition hold.
  bool extend(Reading &reading, size_t count, size_t first = 0) const {
    if (count == 0)
      return holds(reading);
    for (size_t next = first; next < candidates.size(); ++next) {
      reading.macros.push_back(candidates[next]);
      if (extend(reading, count - 1, next + 1))
        return true;
      reading.macros.pop_back();
    }
    return false;
  }

private:
  bool holds(const Reading &reading) const {
    return valueOfCondition(condition, [&](StringRef name) {
             for (const StringRef macro : reading.macros)
               if (macro.split('=').first == name)
                 return Macro{Macro::State::Defined, macro.split('=').second.str()};
             const std::optional<Macro> own = reading.architecture
                                                  ? macroOfArchitecture(name, *reading.architecture)
                                                  : std::nullopt;
             return own ? *own : known(name);
           }) == true;
  }

  StringRef condition;
  MacroTable known;
  std::vector<std::string> candidates;
};

} // namespace

void Reading::append(const Reading &more) {
  for (const std::string &macro : more.macros)
    if (!llvm::is_contained(macros, macro))
      macros.push_back(macro);
  architecture = more.architecture ? more.architecture : architecture;
  isCxx20 |= more.isCxx20;
}

void Reading::applyTo(Compilation &compilation) const {
  for (const std::string &macro : macros)
    compilation.flags.push_back("-D" + macro);
  compilation.architecture = architecture.value_or(compilation.architecture);
  if (isCxx20)
    compilation.flags.emplace_back("-std=gnu++20");
}

std::string Reading::describe() const {
  std::vector<std::string> options;
  options.reserve(macros.size() + 2);
  for (const std::string &macro : macros)
    options.push_back("-D" + macro);
  if (architecture)
    options.push_back("--arch " + architecture->name());
  if (isCxx20)
    options.emplace_back("--std c++20");
  return llvm::join(options, " ");
}

std::optional<Reading> readingThatKeeps(StringRef condition, MacroTable known,
                                        const Compilation &compilation) {
  const ReadingSearch search(condition, known, compilation);
  for (size_t count = 0; count <= kMostMacros; ++count) {
    if (Reading reading; count > 0 && search.extend(reading, count))
      return reading;
    for (const Architecture architecture : kArchitectures)
      if (Reading reading{{}, architecture}; !compilation.isArchitectureGiven &&
                                             architecture != compilation.architecture &&
                                             search.extend(reading, count))
        return reading;
  }
  return std::nullopt;
}

} // namespace indexlint::frontend
