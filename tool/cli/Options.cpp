#include "tool/cli/Options.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Option/OptTable.h"
#include "llvm/Option/Option.h"
#include "llvm/Support/Threading.h"

#include <utility>

namespace indexlint::cli {
namespace {

// The generated table names LLVM's option types without qualification.
using namespace llvm::opt; // NOLINT(google-build-using-namespace)

enum OptionId : uint8_t {
  OptINVALID,
#define OPTION(...) LLVM_MAKE_OPT_ID_WITH_ID_PREFIX(Opt, __VA_ARGS__),
#include "tool/cli/Options.inc"
#undef OPTION
};

#define OPTTABLE_STR_TABLE_CODE
#define OPTTABLE_PREFIXES_TABLE_CODE
#include "tool/cli/Options.inc" // NOLINT(readability-duplicate-include)
#undef OPTTABLE_PREFIXES_TABLE_CODE
#undef OPTTABLE_STR_TABLE_CODE

constexpr OptTable::Info kOptionInfos[] = {
#define OPTION(...) LLVM_CONSTRUCT_OPT_INFO_WITH_ID_PREFIX(Opt, __VA_ARGS__),
#include "tool/cli/Options.inc" // NOLINT(readability-duplicate-include)
#undef OPTION
};

struct OptionTable : GenericOptTable {
  OptionTable() : GenericOptTable(OptionStrTable, OptionPrefixesTable, kOptionInfos) {}
};

llvm::Error wrongValue(const Arg &argument, const llvm::Twine &wanted) {
  return llvm::createStringError("'" + argument.getSpelling().rtrim('=') + "' takes " + wanted +
                                 ", not '" + argument.getValue() + "'");
}

llvm::Error unknownOption(const OptionTable &table, llvm::StringRef spelling) {
  std::string nearest;
  if (table.findNearest(spelling, nearest) <= 2)
    return llvm::createStringError("unknown option '" + spelling + "'; did you mean '" + nearest +
                                   "'?");
  return llvm::createStringError(
      "unknown option '" + spelling + "'; " +
      (spelling.starts_with("--") ? "--help lists the options" : "compiler flags go after '--'"));
}

template <typename Choice>
llvm::Error readChoice(const Arg &argument, Choice &choice,
                       std::initializer_list<std::pair<llvm::StringRef, Choice>> choices) {
  for (const auto &[name, value] : choices)
    if (name == argument.getValue()) {
      choice = value;
      return llvm::Error::success();
    }
  const auto names = llvm::to_vector(llvm::make_first_range(choices));
  return wrongValue(argument, llvm::join(llvm::drop_end(names), ", ") + " or " + names.back());
}

template <typename Count> llvm::Error readCount(const Arg &argument, Count &count) {
  constexpr uint32_t kLargest = 1'000'000;
  uint32_t value = 0;
  if (!llvm::to_integer(argument.getValue(), value, 10) || value == 0 || value > kLargest)
    return wrongValue(argument, "a whole number from 1 to " + llvm::Twine(kLargest));
  count = Count{value};
  return llvm::Error::success();
}

llvm::Error readShard(const Arg &argument, gate::Shard &shard) {
  const auto [index, count] = llvm::StringRef(argument.getValue()).split('/');
  if (!llvm::to_integer(index, shard.index, 10) || !llvm::to_integer(count, shard.count, 10) ||
      shard.index == 0 || shard.index > shard.count)
    return wrongValue(argument, "I/N with I from 1 to N");
  return llvm::Error::success();
}

void appendList(llvm::StringRef list, std::vector<std::string> &items) {
  for (const llvm::StringRef item : llvm::split(list, ','))
    items.emplace_back(item.trim());
}

llvm::Error apply(const Arg &argument, Options &options) {
  const char *value = argument.getNumValues() == 0 ? "" : argument.getValue();
  switch (argument.getOption().getID()) {
  case OptINPUT:
    options.paths.emplace_back(value);
    break;
  case OptSelect:
    appendList(value, options.rules.selected);
    break;
  case OptIgnore:
    appendList(value, options.rules.ignored);
    break;
  case OptPedantic:
    options.isPedantic = true;
    break;
  case OptStrict:
    options.isStrict = true;
    break;
  case OptConfigurationFile:
    options.rules.configurationFile = value;
    break;
  case OptStdinName:
    options.stdinName = value;
    break;
  case OptServer:
    options.command = Command::Serve;
    break;

  case OptFailOn:
    return readChoice(argument, options.failLevel,
                      {{"error", Severity::Error},
                       {"warning", Severity::Warning},
                       {"note", Severity::Note},
                       {"never", std::nullopt}});
  case OptChangedSince:
    options.gate.baseRevision = value;
    return value[0] == '-' ? wrongValue(argument, "a Git revision") : llvm::Error::success();
  case OptBaseline:
  case OptWriteBaseline:
    options.gate.baseline = value;
    options.gate.writesBaseline = argument.getOption().matches(OptWriteBaseline);
    return value[0] == '-' ? wrongValue(argument, "a file") : llvm::Error::success();
  case OptShard:
    return readShard(argument, options.gate.shard);
  case OptUnusedNolint:
    options.gate.reportsUnusedNolint = true;
    break;

  case OptInclude:
    options.project.includeFolders.emplace_back(value);
    break;
  case OptDefine:
    options.project.defines.emplace_back(value);
    break;
  case OptStandard:
    options.project.standard = value;
    break;
  case OptBuildFolder:
    options.project.buildFolder = value;
    break;
  case OptExtraArgument:
    options.project.extraArguments.emplace_back(value);
    break;
  case OptArchitecture:
    options.project.architecture = value;
    break;
  case OptCudaPath:
    options.project.cudaPath = value;
    break;
  case OptCompilerFlags:
    options.project.compilerFlags.assign(argument.getValues().begin(), argument.getValues().end());
    break;

  case OptFormat:
    return readChoice(argument, options.format,
                      {{"text", Format::Text},
                       {"json", Format::Json},
                       {"html", Format::Html},
                       {"sarif", Format::Sarif},
                       {"github", Format::GitHub},
                       {"gitlab", Format::GitLab}});
  case OptOutput:
    options.output = value;
    break;
  case OptColour:
    return readChoice(argument, options.colour,
                      {{"auto", ColourChoice::Auto},
                       {"always", ColourChoice::Always},
                       {"never", ColourChoice::Never}});
  case OptStats:
    options.showsStats = true;
    break;
  case OptContracts:
    options.showsContracts = true;
    break;
  case OptMap:
    options.command = Command::Map;
    options.mapPlace = value;
    break;
  case OptDump:
    options.command = Command::Dump;
    return readChoice(argument, options.dumpedStage,
                      {{"program", engine::Stage::Program},
                       {"launches", engine::Stage::Launches},
                       {"queries", engine::Stage::Queries}});
  case OptSet:
    options.mapSettings.emplace_back(value);
    break;

  case OptFixFiles:
    options.fixMode = std::max(options.fixMode, FixMode::Apply);
    break;
  case OptDiff:
    options.fixMode = FixMode::Diff;
    break;
  case OptFailOnFix:
    options.failsOnFix = true;
    break;

  case OptVerify:
    options.verifyScope = std::max(options.verifyScope, VerifyScope::Findings);
    break;
  case OptVerifyOn:
    options.verifyScope = std::max(options.verifyScope, VerifyScope::Findings);
    return readChoice(argument, options.backend,
                      {{"gpu", runtime::Backend::Gpu}, {"cpu", runtime::Backend::Cpu}});
  case OptVerifyAll:
    options.verifyScope = VerifyScope::Everything;
    break;
  case OptEmitRepro:
    options.reproFolder = value;
    break;

  case OptRecord:
    options.command = Command::Record;
    options.record.folder = value;
    break;
  case OptRecordLaunches:
    return readCount(argument, options.record.budget.launchesPerKernel);
  case OptRecordMemory: {
    llvm::Error error = readCount(argument, options.record.budget.bytes);
    options.record.budget.bytes <<= 20;
    return error;
  }
  case OptKeepTorchPool:
    break;
  case OptReplay:
    options.replayFolder = value;
    break;

  case OptJobs:
    return readCount(argument, options.limits.jobs);
  case OptTimeLimit:
    return readCount(argument, options.limits.time);
  case OptMemoryLimit:
    return readCount(argument, options.limits.memoryMiB);
  case OptCacheFolder:
    options.project.cacheFolder = llvm::StringRef(value) == "none" ? "" : value;
    break;
  case OptNoCache:
    break; // It outranks --cache-dir wherever it stands, so it is read last.

  case OptListRules:
    options.command = Command::ListRules;
    break;
  case OptExplain:
    options.command = Command::Explain;
    options.ruleToExplain = value;
    break;
  case OptHelp:
    options.command = Command::Help;
    break;
  case OptVersion:
    options.command = Command::Version;
    break;
  default:
    llvm_unreachable("an option of the table is not read");
  }
  return llvm::Error::success();
}

llvm::Error missingValue(llvm::StringRef spelling) {
  return llvm::createStringError("'" + spelling.rtrim('=') + "' needs a value");
}

/// As `--emit-repro "$UNSET"` gives, which must not pass for an option that was left out.
bool hasEmptyValue(const Arg &argument) {
  return !argument.getOption().matches(OptCompilerFlags) && argument.containsValue("");
}

llvm::Error refuseTogether(const ArgList &list, OptionId option,
                           std::initializer_list<OptionId> others) {
  for (const OptionId other : others)
    if (list.hasArg(option) && list.hasArg(other))
      return llvm::createStringError("'" + list.getLastArg(option)->getSpelling().rtrim('=') +
                                     "' cannot be combined with '" +
                                     list.getLastArg(other)->getSpelling().rtrim('=') + "'");
  return llvm::Error::success();
}

llvm::Error checkRecording(const ArgList &list, const Options &options) {
  const bool records = list.hasArg(OptRecord);
  for (const Arg *argument : list) {
    const unsigned id = argument->getOption().getID();
    const bool isOwn =
        llvm::is_contained({OptRecordLaunches, OptRecordMemory, OptKeepTorchPool}, id);
    if (isOwn && !records)
      return llvm::createStringError("'" + argument->getSpelling().rtrim('=') +
                                     "' needs '--record'");
    if (records && !isOwn && !llvm::is_contained({OptRecord, OptCudaPath, OptCompilerFlags}, id))
      return llvm::createStringError("'--record' only runs the command after '--'; give '" +
                                     argument->getSpelling().rtrim('=') + "' to --replay");
  }
  if (records && options.project.compilerFlags.empty())
    return llvm::createStringError("'--record' needs a command after '--'");
  return refuseTogether(list, OptReplay, {OptMap, OptDump, OptShard});
}

llvm::Error checkStandardInput(const ArgList &list, const Options &options) {
  if (list.hasArg(OptServer) && list.hasArg(OptINPUT))
    return llvm::createStringError("'--lsp' takes no paths; the editor names the files");
  if (llvm::is_contained(options.paths, "-") == options.stdinName.empty())
    return llvm::createStringError(options.stdinName.empty()
                                       ? "'-' needs '--stdin-filename'"
                                       : "'--stdin-filename' needs '-' among the paths");
  if (!options.stdinName.empty() && options.fixMode == FixMode::Apply && options.paths.size() > 1)
    return llvm::createStringError(
        "'--fix' prints the fixed input, so it takes no path beside '-'");
  return refuseTogether(list, OptServer,
                        {OptFormat, OptOutput, OptContracts, OptMap, OptDump, OptFixFiles, OptDiff,
                         OptVerify, OptVerifyOn, OptVerifyAll, OptEmitRepro, OptReplay,
                         OptWriteBaseline, OptShard});
}

llvm::Error checkCombination(const ArgList &list, const Options &options) {
  if (llvm::Error error = checkRecording(list, options))
    return error;
  if (llvm::Error error = checkStandardInput(list, options))
    return error;
  if (list.hasArg(OptSet) && !list.hasArg(OptMap))
    return llvm::createStringError("'--set' needs '--map'");
  if (options.showsContracts &&
      !llvm::is_contained({Format::Text, Format::Json, Format::Html}, options.format))
    return llvm::createStringError("'--contracts' needs the format text, json or html");
  for (const OptionId command : {OptMap, OptDump}) {
    if (list.hasArg(command) && options.format != Format::Text)
      return llvm::createStringError("'" + list.getLastArg(command)->getSpelling().rtrim('=') +
                                     "' prints only text; leave out '--format'");
    if (llvm::Error error = refuseTogether(list, command,
                                           {OptContracts, OptVerify, OptVerifyOn, OptVerifyAll,
                                            OptEmitRepro, OptFixFiles, OptDiff, OptWriteBaseline}))
      return error;
  }
  if (llvm::Error error = refuseTogether(list, OptDump, {OptMap}))
    return error;
  if (llvm::Error error = refuseTogether(
          list, OptWriteBaseline,
          {OptBaseline, OptChangedSince, OptShard, OptVerifyAll, OptFixFiles, OptDiff}))
    return error;
  // The old code is never run, and no shard knows what the others' runs showed.
  if (llvm::Error error = refuseTogether(list, OptVerifyAll, {OptChangedSince, OptShard}))
    return error;
  if ((options.command == Command::Lint || options.command == Command::Dump) &&
      options.paths.empty())
    return llvm::createStringError("name a file or folder to check; --help lists the options");
  return llvm::Error::success();
}

} // namespace

llvm::Expected<Options> parseOptions(llvm::ArrayRef<const char *> arguments) {
  const OptionTable table;
  unsigned missingIndex = 0;
  unsigned missingCount = 0;
  const InputArgList list = table.ParseArgs(arguments, missingIndex, missingCount);
  if (missingCount != 0)
    return missingValue(list.getArgString(missingIndex));

  Options options;
  options.limits.jobs = llvm::hardware_concurrency().compute_thread_count();
  for (const Arg *argument : list) {
    if (argument->getOption().matches(OptUNKNOWN))
      return unknownOption(table, argument->getValue());
    if (hasEmptyValue(*argument))
      return missingValue(argument->getSpelling());
    if (llvm::Error error = apply(*argument, options))
      return error;
  }
  if (list.hasArg(OptNoCache))
    options.project.cacheFolder.clear();
  options.gate.keepsOldLaunches = options.verifyScope != VerifyScope::Nothing;
  options.isPedantic = options.isPedantic || options.failLevel == Severity::Note;
  if (llvm::Error error = checkCombination(list, options))
    return error;
  std::ranges::replace(options.paths, std::string("-"), options.stdinName);
  if (options.command == Command::Record)
    options.record.command = std::exchange(options.project.compilerFlags, {});
  return options;
}

void writeHelp(llvm::raw_ostream &out) {
  OptionTable().printHelp(
      out, "cuda-index-lint [options] PATH... [-- nvcc or Clang flags]",
      "Finds index and launch bugs in CUDA files, Python files, notebooks and folders.");
  out << "\nEXIT STATUS: 0 clean, 1 findings, 2 wrong usage or a file that could not be analysed\n";
}

} // namespace indexlint::cli
