#include "checks/evaluate/Evaluate.h"
#include "checks/frontend/Parse.h"
#include "checks/frontend/build/Project.h"
#include "checks/lower/Lower.h"
#include "checks/support/files/Paths.h"
#include "runtime-verify/compile/DeviceCode.h"
#include "tests/audit/CompiledAccesses.h"
#include "tool/engine/workers/Workers.h"

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"

#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>

// Holds the lowering to the compiler: each statement where Clang's IR touches memory outside the
// thread has an access or a blind spot. AUDIT_FOLDER names other files than the tests' own.

namespace indexlint {
namespace {

namespace fs = std::filesystem;

constexpr unsigned kMostInstantiations = 3;

/// The compiler and the lowering point at different parts of a statement.
Place startOfStatement(Place place) {
  static std::map<std::string, std::vector<std::string>> texts;
  const auto [entry, isNew] = texts.try_emplace(place.file);
  std::vector<std::string> &lines = entry->second;
  if (isNew) {
    std::ifstream source(place.file);
    for (std::string line; std::getline(source, line);)
      lines.push_back(llvm::StringRef(line).split("//").first.trim().str());
  }
  const auto endsStatement = [](llvm::StringRef line) {
    return line.starts_with("#") || line.ends_with(";") || line.ends_with(") {") || line == "{" ||
           line == "}";
  };
  while (place.line > 1 && place.line <= lines.size() && !endsStatement(lines[place.line - 2]))
    --place.line;
  return place;
}

struct Census {
  std::set<Place> accesses;
  std::set<Place> blindSpots;

  Census(const Launch &launch, llvm::ArrayRef<std::string> files) {
    const auto statementOf = [&](SourceRange range) {
      return startOfStatement(
          {.file = support::canonicalPath(files[range.file]), .line = range.line});
    };
    for (const Access &access : launch.accesses) {
      accesses.insert(statementOf(access.range));
      // The compiler puts a library's access at the call, and the lowering may follow it further.
      for (const SourceRange call : access.calls)
        if (call.isValid())
          accesses.insert(statementOf(call));
    }
    for (const BlindSpot &spot : launch.blindSpots)
      blindSpots.insert(statementOf(spot.range));
  }

  bool covers(const CallChain &chain) const {
    return accesses.contains(startOfStatement(chain.front())) ||
           llvm::any_of(chain, [&](const Place &call) {
             return blindSpots.contains(startOfStatement(call));
           });
  }
};

/// A line for each access that is lost, and an empty one for each that is not.
llvm::Expected<std::string> audit(const frontend::Compilation &compilation,
                                  llvm::function_ref<void(Program &)> tamper) {
  Program program;
  if (llvm::Error error = frontend::parse(compilation, [&](const frontend::ParsedAst &ast) {
                            program = llvm::cantFail(lower::lowerProgram(ast, {}));
                          }).takeError())
    return error;
  tamper(program);
  const link::Outline outline = link::outlineOf(program);
  link::Linker linker(outline, [&](size_t /*unit*/) { return program; });
  std::map<SourceRange, unsigned> instantiations;
  std::map<Place, bool> isLost;
  if (llvm::Error error = runtime::withDeviceCode(compilation, [&](auto compile) {
        for (const Function &kernel : linker.program(0).functions) {
          if (!kernel.isKernel || kernel.definition != Definition::Here || kernel.isElementwise ||
              ++instantiations[kernel.range] > kMostInstantiations)
            continue;
          const auto compiled = llvm::expectedToOptional(compile(kernel.linkName));
          if (!compiled)
            continue;
          evaluate::evaluateKernel(linker, {&kernel, 0}, [&](const Launch &launch) {
            const Census census(launch, linker.files());
            for (const CallChain &chain : accessesIn(*compiled->function))
              isLost[chain.front()] |= !census.covers(chain);
          });
        }
      }))
    return error;
  std::string lines;
  for (const auto &[place, lost] : isLost)
    lines += lost ? llvm::formatv("{0}:{1}\n", place.file, place.line).str() : "\n";
  return lines;
}

struct Tally {
  size_t lines = 0;
  std::set<std::string> lost;
};

Tally auditFolder(const fs::path &folder, llvm::function_ref<void(Program &)> tamper) {
  frontend::ProjectOptions options;
  options.cudaPath = llvm::sys::Process::GetEnv("AUDIT_FOLDER") ? "" : "none";
  options.cacheFolder = CACHE_FOLDER;
  frontend::Project project = llvm::cantFail(frontend::Project::open(options));
  std::vector<frontend::Compilation> files;
  for (const fs::directory_entry &entry : fs::recursive_directory_iterator(folder))
    if (entry.path().extension() == ".cu") {
      files.push_back(llvm::cantFail(project.compilationFor(entry.path().string())));
      files.back().isBeingEdited = false;
    }
  Tally tally;
  engine::runInWorkers(
      files.size(), {}, [&](size_t index) { return audit(files[index], tamper); },
      [&](size_t index, llvm::Expected<std::string> lines) {
        if (!lines) {
          ADD_FAILURE() << files[index].file << ": " << llvm::toString(lines.takeError());
          return;
        }
        tally.lines += llvm::count(*lines, '\n');
        for (const llvm::StringRef line : llvm::split(*lines, '\n'))
          if (!line.empty())
            tally.lost.insert(line.str());
      });
  return tally;
}

fs::path cases() { return fs::path(TEST_SOURCE_DIR) / "../analysis/data"; }

TEST(Audit, FindsEveryAccessOfTheCompilerInTheCensus) {
  const Tally tally = auditFolder(
      llvm::sys::Process::GetEnv("AUDIT_FOLDER").value_or(cases().string()), [](Program &) {});
  llvm::outs() << tally.lines << " lines touch memory\n";
  EXPECT_GT(tally.lines, 0U);
  EXPECT_EQ(llvm::join(tally.lost, "\n"), "");
}

TEST(Audit, NoticesStoresThatAreDropped) {
  const Tally tally = auditFolder(cases() / "programs/textbook", [](Program &program) {
    for (Function &function : program.functions)
      for (Node &node : function.nodes)
        if (node.op == Op::Store)
          node.range = {};
  });
  EXPECT_THAT(tally.lost, testing::Not(testing::IsEmpty()));
}

} // namespace
} // namespace indexlint
