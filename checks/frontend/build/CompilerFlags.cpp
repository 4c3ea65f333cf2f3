#include "checks/frontend/build/CompilerFlags.h"

#include "checks/frontend/build/ResponseFiles.h"
#include "checks/support/files/Paths.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"

#include <algorithm>

namespace indexlint::frontend {
namespace {

enum class Form : uint8_t {
  Alone,    ///< Has no value.
  Valued,   ///< Its value follows `=` or is the next argument.
  Joinable, ///< Likewise, or follows at once.
  Family,   ///< Every argument that begins so.
};

enum class Effect : uint8_t {
  None,
  Keep,
  Macro,
  Folder,
  ForcedInclude,
  Standard,
  Language,
  Architecture,
  HostFlags,
  Implies,
  ImpliesIf,
  CudaPath,
};

struct Flag {
  /// Separated by spaces.
  llvm::StringLiteral spellings;
  Form form;
  Effect effect;
  /// What Clang is given, before any value.
  llvm::StringLiteral forClang = "";
  /// For `ImpliesIf`, the value that it takes.
  llvm::StringLiteral choice = "";
};

// The first that matches counts, so exact names come before those that are only a beginning.
constexpr Flag kFlags[] = {
    {"--define-macro", Form::Valued, Effect::Macro, "-D"},
    {"--undefine-macro", Form::Valued, Effect::Macro, "-U"},
    {"--include-path --include-directory", Form::Valued, Effect::Folder, "-I"},
    {"--system-include", Form::Valued, Effect::Folder, "-isystem"},
    {"--sysroot", Form::Valued, Effect::Folder, "--sysroot="},
    {"--gcc-toolchain", Form::Valued, Effect::Folder, "--gcc-toolchain="},
    {"--gcc-install-dir", Form::Valued, Effect::Folder, "--gcc-install-dir="},
    {"--pre-include --include", Form::Valued, Effect::ForcedInclude, "-include"},
    {"-std --std", Form::Valued, Effect::Standard},
    {"--x --language", Form::Valued, Effect::Language},
    {"-arch --gpu-architecture -gencode --generate-code --cuda-gpu-arch --offload-arch",
     Form::Valued, Effect::Architecture},
    {"-Xcompiler --compiler-options", Form::Valued, Effect::HostFlags},
    {"--cuda-path", Form::Valued, Effect::CudaPath},
    {"-G --device-debug", Form::Alone, Effect::Implies, "-D__CUDACC_DEBUG__"},
    {"--extended-lambda -extended-lambda --expt-extended-lambda -expt-extended-lambda", Form::Alone,
     Effect::Implies, "-D__CUDACC_EXTENDED_LAMBDA__"},
    {"--expt-relaxed-constexpr -expt-relaxed-constexpr", Form::Alone, Effect::Implies,
     "-D__CUDACC_RELAXED_CONSTEXPR__"},
    {"-dc --device-c -dlto --dlink-time-opt -lto --lto -fgpu-rdc -fcuda-rdc", Form::Alone,
     Effect::Implies, "-D__CUDACC_RDC__"},
    {"-ewp --extensible-whole-program", Form::Alone, Effect::Implies, "-D__CUDACC_EWP__"},
    {"-rdc --relocatable-device-code", Form::Valued, Effect::ImpliesIf, "-D__CUDACC_RDC__", "true"},
    {"-default-stream --default-stream", Form::Valued, Effect::ImpliesIf,
     "-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1", "per-thread"},
    {"-fopenmp", Form::Family, Effect::Implies, "-D_OPENMP=201511"},
    {"-funsigned-char -fsigned-char -fshort-enums -fshort-wchar -fms-extensions -fdeclspec "
     "-fchar8_t -fno-char8_t -fno-operator-names -fdelayed-template-parsing",
     Form::Alone, Effect::Keep},

    {"-o --output-file -odir --output-directory -ccbin --compiler-bindir -MF --dependency-output "
     "-MT --dependency-target-name -MQ -MJ -Xptxas --ptxas-options -Xlinker --linker-options "
     "-Xnvlink --nvlink-options -Xarchive --archive-options -Xcudafe -Xfatbin -Xcicc -Xassembler "
     "-Xclang -Xpreprocessor -Xcuda-ptxas -Xcuda-fatbinary -Xarch_host -Xarch_device -mllvm "
     "-target --target -include-pch -isysroot --param -code --gpu-code -cudart "
     "--cudart -cudadevrt --cudadevrt -maxrregcount "
     "--maxrregcount -ftz --ftz -prec-div --prec-div -prec-sqrt --prec-sqrt -fmad --fmad -t "
     "--threads -split-compile --split-compile -split-compile-extended --split-compile-extended "
     "--Werror -diag-suppress --diag-suppress -diag-warn --diag-warn -diag-error "
     "--diag-error --optimize -dopt --dopt --machine --library --library-path -keep-dir --keep-dir "
     "-ldir --libdevice-directory -target-dir --target-directory -arbin --archiver-binary -time "
     "--time -e --entries -compress-mode --compress-mode -Ofc --Ofast-compile --ftemplate-depth "
     "--ftemplate-backtrace-limit -opt-info --optimization-info -static-global-template-stub "
     "--static-global-template-stub -device-entity-has-hidden-visibility "
     "--device-entity-has-hidden-visibility --frandom-seed -jtd --jump-table-density "
     "-ftemplate-depth -ftemplate-backtrace-limit -frandom-seed -fdevice-time-trace "
     "--fdevice-time-trace -run-args --run-args -idp --input-drive-prefix -ddp "
     "--dependency-drive-prefix -dp --drive-prefix -qpp-config --qpp-config -hls "
     "--host-linker-script -brief-diag --brief-diagnostics -device-stack-protector "
     "--device-stack-protector -sanitize --sanitize",
     Form::Valued, Effect::None},
    {"-c --compile -S -E --preprocess -dw --device-w -dlink --device-link "
     "-ptx --ptx -cubin --cubin --fatbin -cuda --cuda --lib -run --run -w "
     "--disable-warnings --debug --generate-line-info --profile -pg -v --verbose -keep --keep "
     "-save-temps --save-temps -shared --shared -static -rdynamic -pthread -pipe -pie -ansi "
     "-pedantic -pedantic-errors -use_fast_math --use_fast_math -res-usage --resource-usage "
     "-src-in-ptx --source-in-ptx -restrict --restrict -noeh --no-exceptions -err-no "
     "--display-error-number -allow-unsupported-compiler --allow-unsupported-compiler "
     "--forward-unknown-to-host-compiler --forward-unknown-to-host-linker --forward-unknown-opts "
     "-extra-device-vectorization --extra-device-vectorization "
     "--generate-dependencies-with-compile --generate-nonsystem-dependencies-with-compile "
     "-no-compress --no-compress --no-cuda-version-check --cuda-device-only --cuda-host-only "
     "-nocudalib -nocudainc -nogpulib -nogpuinc --coverage "
     "-optix-ir --optix-ir --ltoir --generate-dependencies --generate-nonsystem-dependencies "
     "--generate-dependency-targets --link --objdir-as-tempdir -use-local-env --use-local-env "
     "--force-cl-env-setup --gen-opt-lto -nohdinitlist --no-host-device-initializer-list "
     "-nohdmoveforward --no-host-device-move-forward -noprof --dont-use-profile -dryrun --dryrun "
     "--fdevice-syntax-only -clean --clean-targets --no-align-double -nodlink --no-device-link "
     "-keep-device-functions --keep-device-functions -astoolspatch --compile-as-tools-patch "
     "-code-ls --list-gpu-code -arch-ls --list-gpu-arch -no-err-no --no-display-error-number "
     "-aug-hls --augment-host-linker-script -r --relocatable-link -reloc-ptx --relocatable-ptx "
     "-jobserver --jobserver -h --help -V --version --",
     Form::Alone, Effect::None},

    {"-D", Form::Joinable, Effect::Macro, "-D"},
    {"-U", Form::Joinable, Effect::Macro, "-U"},
    {"-I", Form::Joinable, Effect::Folder, "-I"},
    {"-isystem", Form::Joinable, Effect::Folder, "-isystem"},
    {"-iquote", Form::Joinable, Effect::Folder, "-iquote"},
    {"-idirafter", Form::Joinable, Effect::Folder, "-idirafter"},
    {"-include", Form::Joinable, Effect::ForcedInclude, "-include"},
    {"-imacros", Form::Joinable, Effect::ForcedInclude, "-imacros"},
    {"-x", Form::Joinable, Effect::Language},
    {"-l -L", Form::Joinable, Effect::None},
    {"-O -g -W --W -f -m --m -M -o -t -stdlib=", Form::Family, Effect::None},
};

struct Match {
  const Flag *flag;
  /// Absent if the value, if any, is the next argument.
  std::optional<llvm::StringRef> value;
};

std::optional<Match> matchFlag(llvm::StringRef argument) {
  for (const Flag &flag : kFlags) {
    for (const llvm::StringRef spelling : llvm::split(flag.spellings, ' ')) {
      llvm::StringRef rest = argument;
      if (!rest.consume_front(spelling))
        continue;
      if (flag.form == Form::Family || (flag.form == Form::Alone && rest.empty()))
        return Match{&flag, rest};
      if (rest.empty())
        return Match{&flag, std::nullopt};
      if (flag.form != Form::Alone && (rest.consume_front("=") || flag.form == Form::Joinable))
        return Match{&flag, rest};
    }
  }
  return std::nullopt;
}

/// Splits at the commas that are not escaped, quoted or in brackets.
std::vector<std::string> splitList(llvm::StringRef list) {
  std::vector<std::string> items(1);
  int64_t depth = 0;
  bool isQuoted = false;
  for (size_t at = 0; at < list.size(); ++at) {
    const char character = list[at];
    if (list.substr(at).starts_with("\\,")) {
      items.back() += list[++at];
      continue;
    }
    if (character == '"')
      isQuoted = !isQuoted;
    else if (!isQuoted && llvm::StringRef("([{").contains(character))
      ++depth;
    else if (!isQuoted && llvm::StringRef(")]}").contains(character))
      --depth;
    if (character == ',' && !isQuoted && depth <= 0)
      items.emplace_back();
    else
      items.back() += character;
  }
  llvm::erase(items, "");
  return items;
}

bool startsWithName(llvm::StringRef text) {
  return !text.empty() && (llvm::isAlpha(text[0]) || text[0] == '_' || text[0] == '$');
}

class Translator {
public:
  explicit Translator(llvm::StringRef folder) : folder(folder) {}

  CompilerFlags result;

  llvm::Error translate(llvm::ArrayRef<std::string> arguments, FlagDialect dialect) {
    while (!arguments.empty()) {
      const llvm::StringRef argument = arguments.consume_front();
      if (!argument.starts_with('-'))
        continue;
      std::optional<Match> match = matchFlag(argument);
      if (!match) {
        result.unknown.push_back(argument.str());
        continue;
      }
      if (!match->value && !arguments.empty())
        match->value = arguments.consume_front();
      if (match->flag->effect == Effect::Keep)
        result.forClang.push_back(argument.str());
      else if (!match->value)
        return llvm::createStringError("the compiler flag '" + argument + "' needs a value");
      else if (llvm::Error error = apply(*match->flag, *match->value, dialect))
        return error;
    }
    return llvm::Error::success();
  }

private:
  llvm::Error apply(const Flag &flag, llvm::StringRef value, FlagDialect dialect) {
    const std::vector<std::string> items =
        dialect == FlagDialect::Nvcc ? splitList(value) : std::vector{value.str()};
    switch (flag.effect) {
    case Effect::None:
    case Effect::Keep:
      break;
    case Effect::Implies:
      result.forClang.push_back(flag.forClang.str());
      break;
    case Effect::ImpliesIf:
      if (value == flag.choice)
        result.forClang.push_back(flag.forClang.str());
      break;
    case Effect::Macro:
      return addMacros(flag, value, items);
    case Effect::Folder:
    case Effect::ForcedInclude:
      for (const std::string &item : items)
        addPath(flag, item);
      break;
    case Effect::Standard:
      return setStandard(value);
    case Effect::Language:
      setLanguage(value);
      break;
    case Effect::Architecture:
      addArchitectures(value);
      break;
    case Effect::HostFlags:
      // nvcc preprocesses both sides with the host compiler, so its macros and folders count.
      return dialect == FlagDialect::Nvcc ? addHostFlags(value) : llvm::Error::success();
    case Effect::CudaPath:
      result.cudaPath = support::joinPath(folder, value);
      break;
    }
    return llvm::Error::success();
  }

  llvm::Error addMacros(const Flag &flag, llvm::StringRef value, std::vector<std::string> macros) {
    if (!startsWithName(value))
      return llvm::createStringError("'" + flag.forClang + value + "' does not name a macro");
    // In `-DSIZES=1,2` the comma can only be part of the value.
    if (!llvm::all_of(macros, startsWithName))
      macros = {value.str()};
    for (const std::string &macro : macros)
      result.forClang.push_back((flag.forClang + macro).str());
    return llvm::Error::success();
  }

  void addPath(const Flag &flag, llvm::StringRef path) {
    if (path.empty())
      return;
    const std::string joined = support::joinPath(folder, path);
    // A forced include that is not in the compiler's folder is looked for like any other.
    const bool isSearchedFor =
        flag.effect == Effect::ForcedInclude && !llvm::sys::fs::exists(joined);
    result.forClang.push_back((flag.forClang + (isSearchedFor ? path : joined)).str());
  }

  llvm::Error setStandard(llvm::StringRef standard) {
    llvm::StringRef year = standard;
    if (year.consume_front("c++") || year.consume_front("gnu++")) {
      // CUDA's own headers need C++11.
      if (llvm::is_contained({"98", "03"}, year))
        year = "11";
      if (llvm::is_contained(
              {"11", "0x", "14", "1y", "17", "1z", "20", "2a", "23", "2b", "26", "2c"}, year)) {
        result.cxxStandard = ("gnu++" + year).str();
        return llvm::Error::success();
      }
    } else if ((year.consume_front("c") || year.consume_front("gnu")) &&
               llvm::is_contained({"89", "90", "99", "11", "17", "18", "2x", "23"}, year)) {
      result.cStandard = ("gnu" + year).str();
      return llvm::Error::success();
    }
    return llvm::createStringError("unknown language standard '" + standard +
                                   "'; try c++14, c++17 or c++20");
  }

  void setLanguage(llvm::StringRef name) {
    result.language = llvm::StringSwitch<std::optional<support::Language>>(name)
                          .Cases({"cu", "cuda"}, support::Language::Cuda)
                          .Case("c++", support::Language::Cxx)
                          .Case("c", support::Language::C)
                          .Default(std::nullopt);
  }

  /// In `arch=compute_80,code=[sm_80,sm_86]` the source is compiled for the first alone. `native`
  /// names none.
  void addArchitectures(llvm::StringRef value) {
    llvm::SmallVector<llvm::StringRef> names;
    llvm::SplitString(value, names, "=,[]\"\\ ");
    bool isCode = false;
    for (const llvm::StringRef name : names) {
      isCode = name == "code" || (isCode && name != "arch");
      const std::optional<Architecture> named = Architecture::fromName(name);
      if (!isCode)
        result.architecture = std::max(result.architecture, named);
      if (named)
        result.builtFor.insert(named->number);
      if (name.starts_with("all"))
        result.builtFor.insert(Architecture{}.number);
    }
  }

  llvm::Error addHostFlags(llvm::StringRef value) {
    std::vector<std::string> arguments;
    for (const std::string &word : splitCommand(value))
      llvm::append_range(arguments, splitList(word));
    // The value of a host flag may come in the next -Xcompiler.
    if (!pendingHostFlag.empty())
      arguments.insert(arguments.begin(), std::exchange(pendingHostFlag, ""));
    if (!arguments.empty())
      if (const std::optional<Match> last = matchFlag(arguments.back()); last && !last->value) {
        pendingHostFlag = arguments.back();
        arguments.pop_back();
      }
    const size_t unknownBefore = result.unknown.size();
    llvm::Error error = translate(arguments, FlagDialect::Gcc);
    // Whatever the host compiler is, its flags are not ours to refuse.
    result.unknown.resize(unknownBefore);
    return error;
  }

  llvm::StringRef folder;
  std::string pendingHostFlag;
};

} // namespace

void CompilerFlags::append(const CompilerFlags &later) {
  llvm::append_range(forClang, later.forClang);
  llvm::append_range(unknown, later.unknown);
  for (const auto member :
       {&CompilerFlags::cxxStandard, &CompilerFlags::cStandard, &CompilerFlags::cudaPath})
    if (!(later.*member).empty())
      this->*member = later.*member;
  if (later.language)
    language = later.language;
  if (later.architecture) {
    architecture = later.architecture;
    builtFor = later.builtFor;
    furtherReadings = later.furtherReadings;
  }
}

llvm::Expected<CompilerFlags> translateFlags(llvm::ArrayRef<std::string> arguments,
                                             FlagDialect dialect, llvm::StringRef folder) {
  Translator translator(folder);
  if (llvm::Error error = translator.translate(arguments, dialect))
    return error;
  return std::move(translator.result);
}

} // namespace indexlint::frontend
