#include "checks/frontend/build/ClangArguments.h"

#include "checks/frontend/build/BuiltInHeaders.h"
#include "checks/frontend/text/Limits.h"
#include "checks/support/files/Paths.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace indexlint::frontend {
namespace {

std::string builtIn(llvm::StringRef path) { return support::joinPath(kBuiltInRoot, path); }

std::vector<std::string> languageArguments(const Compilation &compilation) {
  if (compilation.language == support::Language::C)
    return {"-xc"};
  if (compilation.language == support::Language::Cxx)
    return {"-xc++", "-std=gnu++17"};
  // One pass for the device holds the host's code too.
  return {"-xcuda", "-std=gnu++17", "--cuda-device-only",
          "--cuda-gpu-arch=" + compilation.architecture.nameForClang(), "--cuda-feature=+ptx88",
          // Launches from device code.
          "-fgpu-rdc",
          // The toolkit is ours to find. Without a version, Clang would want CUDA 9's launch API.
          "-nocudainc", "-nocudalib", "--cuda-path=" + kBuiltInRoot.str(), "-Xclang",
          "-target-sdk-version=12.9",
          // nvcc lets code pass anything to the likes of printf.
          "-Xclang", "-fcuda-allow-variadic-functions"};
}

/// What nvcc defines and Clang does not.
std::vector<std::string> architectureMacros(const Compilation &compilation) {
  const auto [number, suffix] = compilation.architecture;
  if (compilation.language != support::Language::Cuda || suffix == '\0')
    return {};
  const std::string value = std::to_string(number * 10);
  return {"-D__CUDA_ARCH_FAMILY_SPECIFIC__=" + value,
          suffix == 'a' ? "-D__CUDA_ARCH_SPECIFIC__=" + value
                        : "-U__CUDA_ARCH_FEAT_SM" + std::to_string(number) + "_ALL"};
}

std::vector<std::string> headerArguments(const std::optional<Toolkit> &toolkit) {
  std::vector<std::string> arguments = {
      "-isystem" + builtIn("dialect"),
      // Debian's driver adds Clang's headers only if it finds them on disk.
      "-idirafter" + builtIn("clang/include"), "-idirafter" + builtIn("libraries")};
  if (!toolkit) {
    arguments.push_back("-isystem" + builtIn("cuda"));
    return arguments;
  }
  arguments.push_back("-D__INDEXLINT_TOOLKIT_VERSION=" + std::to_string(toolkit->version));
  // Naming /usr/include would move it ahead of the C++ library, which must come first.
  if (toolkit->includeFolder != "/usr/include")
    arguments.push_back("-isystem" + toolkit->includeFolder);
  arguments.push_back("-isystem" + support::joinPath(toolkit->includeFolder, "cccl"));
  return arguments;
}

} // namespace

std::string preludePath() { return builtIn("dialect/__indexlint_prelude.h"); }

std::string macroShieldPath() { return builtIn("dialect/__indexlint_shield.h"); }

std::string macroShieldOf(llvm::ArrayRef<std::string> flags) {
  std::string hiding;
  std::string restoring;
  for (const llvm::StringRef flag : flags) {
    const std::string macro = macroOfFlag(flag).str();
    // These may be meant for the headers of the toolkit or the system.
    if (!flag.starts_with("-D") || macro.starts_with('_') || macro.starts_with("CU") ||
        macro.starts_with("NV"))
      continue;
    hiding += llvm::formatv("#pragma push_macro(\"{0}\")\n#undef {0}\n", macro);
    restoring += "#pragma pop_macro(\"" + macro + "\")\n";
  }
  return "#ifndef __INDEXLINT_SHIELD\n#define __INDEXLINT_SHIELD\n" + hiding + "#else\n" +
         restoring + "#endif\n";
}

std::vector<std::string> clangArguments(const Compilation &compilation) {
  std::vector<std::string> arguments = {
      // Nothing is run; the driver looks for GCC's headers relative to this path.
      "/usr/bin/clang", "--no-default-config", "-fsyntax-only", "-resource-dir=" + builtIn("clang"),
      // conda-forge's Clang would take one from the variables of an active environment.
      "--sysroot=",
      // Unlike -w, this also silences the warnings that Clang, but not nvcc, makes errors of.
      "-Wno-everything",
      // A guessed correction would put code into the AST that nobody wrote.
      "-fno-spell-checking", "-fno-caret-diagnostics",
      "-ferror-limit=" + std::to_string(kMaxErrors),
      "-fbracket-depth=" + std::to_string(kMaxBracketDepth),
      "-ftemplate-depth=" + std::to_string(kMaxTemplateDepth)};
  llvm::append_range(arguments, languageArguments(compilation));
  llvm::append_range(arguments, architectureMacros(compilation));
  llvm::append_range(arguments, compilation.flags);
  llvm::append_range(arguments, headerArguments(compilation.toolkit));
  // Assertions are facts about sizes, whatever the build does with them.
  arguments.emplace_back("-UNDEBUG");
  return arguments;
}

llvm::StringRef macroOfFlag(llvm::StringRef flag) {
  if (!flag.consume_front("-D") && !flag.consume_front("-U"))
    return "";
  return flag.take_until([](char character) { return character == '=' || character == '('; });
}

bool isMacroInFlags(llvm::ArrayRef<std::string> flags, llvm::StringRef macro) {
  return llvm::any_of(flags, [&](llvm::StringRef flag) { return macroOfFlag(flag) == macro; });
}

Compilation withoutProjectFlags(Compilation compilation, const llvm::StringSet<> &keptMacros) {
  compilation.repository.clear();
  llvm::erase_if(compilation.flags, [&](llvm::StringRef flag) {
    if (const llvm::StringRef macro = macroOfFlag(flag); !macro.empty())
      return !keptMacros.contains(macro);
    return (flag.consume_front("-I") || flag.consume_front("-iquote")) && !flag.empty();
  });
  return compilation;
}

} // namespace indexlint::frontend
