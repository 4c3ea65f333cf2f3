#include "checks/frontend/Precompile.h"

#include "checks/frontend/BuiltInHeaders.h"
#include "checks/frontend/ClangArguments.h"
#include "checks/frontend/Paths.h"
#include "checks/frontend/TextScan.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Serialization/ASTWriter.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

namespace indexlint {
namespace {

/// The source of one precompiled header.
struct Layer {
  std::string text;
  /// How much of the main file it takes the place of.
  unsigned mainFileBytes = 0;
  /// It is built when it has been wanted this often. Most files' includes are never seen again.
  uint64_t requestsNeeded = 1;
};

std::string sourcePath(size_t layer) {
  return joinPath(kBuiltInRoot, "precompiled" + std::to_string(layer));
}
std::string binaryPath(size_t layer) { return sourcePath(layer) + ".pch"; }

/// The name of the macro that a flag defines or undefines, or nothing.
llvm::StringRef macroOf(llvm::StringRef flag) {
  if (!flag.consume_front("-D") && !flag.consume_front("-U"))
    return "";
  return flag.take_until([](char character) { return character == '=' || character == '('; });
}

bool isProjectFolder(const clang::HeaderSearchOptions::Entry &folder) {
  return folder.Group == clang::frontend::Quoted || folder.Group == clang::frontend::Angled;
}

class PrecompileAction : public clang::ASTFrontendAction {
public:
  std::shared_ptr<clang::PCHBuffer> output = std::make_shared<clang::PCHBuffer>();
  std::string identifiers = " ";

  clang::TranslationUnitKind getTranslationUnitKind() override { return clang::TU_Prefix; }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        llvm::StringRef file) override {
    return std::make_unique<clang::PCHGenerator>(
        compiler.getPreprocessor(), compiler.getModuleCache(), (file + ".pch").str(),
        /*isysroot=*/"", output, compiler.getCodeGenOpts(),
        llvm::ArrayRef<std::shared_ptr<clang::ModuleFileExtension>>());
  }

  void EndSourceFileAction() override {
    for (const auto &identifier : getCompilerInstance().getPreprocessor().getIdentifierTable())
      identifiers.append(identifier.getKey()).push_back(' ');
  }
};

class Precompiler {
public:
  Precompiler(const Compilation &compilation, Session &session, PrecompiledCache cache)
      : compilation(compilation), session(session), cache(std::move(cache)) {}

  std::vector<PrecompiledHeader> run() {
    planLayers();
    while (headers.size() < layers.size()) {
      std::optional<PrecompiledHeader> header = obtain(layers[headers.size()]);
      if (header && pinMacros(header->dependencies))
        headers.clear();
      else if (header && !header->bytes.empty() && !isShadowed(header->dependencies))
        headers.push_back(std::move(*header));
      else
        break;
    }
    if (!headers.empty())
      session.invocation().getPreprocessorOpts().PrecompiledPreambleBytes = {
          layers[headers.size() - 1].mainFileBytes, false};
    startFromHeaders(session);
    return std::move(headers);
  }

private:
  bool skipsBodies() const { return session.invocation().getFrontendOpts().SkipFunctionBodies; }

  void planLayers() {
    const clang::PreprocessorOptions &options = session.invocation().getPreprocessorOpts();
    if (!options.MacroIncludes.empty() || !options.ImplicitPCHInclude.empty())
      return;
    if (compilation.language == Language::Cuda)
      layers.push_back({"#include \"" + preludePath() + "\"\n"});
    // Forced includes would have to come between the two.
    if (options.Includes.size() == layers.size())
      if (Layer leading = leadingIncludes(); !leading.text.empty())
        layers.push_back(std::move(leading));
  }

  Layer leadingIncludes() {
    Layer layer{.text = "", .requestsNeeded = 2};
    const llvm::StringRef text =
        llvm::expectedToOptional(session.files().textOf(compilation.file)).value_or("");
    for (const Directive &directive : scanDirectives(text)) {
      if (!directive.isLeading || !isSystemHeader(directive))
        break;
      layer.text += ("#include <" + directive.includedName() + ">\n").str();
      layer.mainFileBytes = directive.end;
    }
    return layer;
  }

  bool isSystemHeader(const Directive &directive) {
    const llvm::StringRef name = directive.includedName();
    const auto isIn = [&](llvm::StringRef folder) {
      const std::string path = joinPath(folder, name);
      return isWithin(path, kBuiltInRoot) ? session.files().exists(path)
                                          : llvm::sys::fs::is_regular_file(path);
    };
    if (name.empty() || llvm::sys::path::is_absolute(name) ||
        (directive.argument.starts_with('"') &&
         isIn(llvm::sys::path::parent_path(compilation.file))))
      return false;
    bool isFound = false;
    for (const auto &folder : session.invocation().getHeaderSearchOpts().UserEntries) {
      if (isProjectFolder(folder) && isIn(folder.Path))
        return false;
      isFound = isFound || isIn(folder.Path);
    }
    return isFound;
  }

  /// The compilation without what is particular to its file, so that other files can share it.
  Compilation sharedCompilation() const {
    Compilation shared = compilation;
    shared.file = sourcePath(headers.size());
    shared.repository.clear();
    shared.overlays.clear();
    llvm::erase_if(shared.flags, [&](llvm::StringRef flag) {
      if (const llvm::StringRef macro = macroOf(flag); !macro.empty())
        return !pinnedMacros.contains(macro);
      return (flag.consume_front("-I") || flag.consume_front("-iquote")) && !flag.empty();
    });
    return shared;
  }

  std::optional<PrecompiledHeader> obtain(const Layer &layer) {
    std::optional<Session> builder = llvm::expectedToOptional(Session::open(sharedCompilation()));
    if (!builder)
      return std::nullopt;
    const std::string key = keyOf(*builder, layer);
    if (std::optional<PrecompiledHeader> header = cache.load(key))
      return header;
    if (cache.countRequest(key) < layer.requestsNeeded || !build(*builder, layer, key))
      return std::nullopt;
    return cache.load(key);
  }

  std::string keyOf(Session &builder, const Layer &layer) const {
    // The working folder is among the arguments, but matters only through relative paths.
    std::vector<std::string> words = {layer.text, skipsBodies() ? "declarations" : "bodies"};
    for (const std::string &argument : builder.compilerArguments())
      if (!llvm::StringRef(argument).contains("-compilation-dir="))
        words.push_back(argument);
    for (const auto &folder : builder.invocation().getHeaderSearchOpts().UserEntries)
      if (llvm::sys::path::is_relative(folder.Path))
        words.push_back(canonicalPath(folder.Path));
    if (!headers.empty())
      words.push_back(std::to_string(headers.back().checksum));
    return PrecompiledCache::keyOf(words);
  }

  bool build(Session &builder, const Layer &layer, llvm::StringRef key) {
    builder.files().addFile(sourcePath(headers.size()), layer.text);
    startFromHeaders(builder);
    builder.invocation().getPreprocessorOpts().Includes.clear();
    builder.invocation().getFrontendOpts().SkipFunctionBodies = skipsBodies();
    builder.invocation().getLangOpts().PCHInstantiateTemplates = true;
    PrecompileAction action;
    const std::optional<ParseOutcome> outcome = llvm::expectedToOptional(builder.run(action));
    // The bodies in headers that are not the system's were skipped too, as when CPATH names them.
    const bool isSound =
        outcome && outcome->isComplete() && action.output->IsComplete &&
        llvm::none_of(builder.invocation().getHeaderSearchOpts().UserEntries, isProjectFolder);
    const auto &names = builder.observations().namesSearchedFor;
    const llvm::StringRef bytes(action.output->Data.data(), action.output->Data.size());
    return cache.store(key, isSound ? bytes : "",
                       {builder.files().filesRead(),
                        builder.files().pathsMissed(),
                        {names.begin(), names.end()},
                        std::move(action.identifiers)});
  }

  /// Marks the file's macros that the headers mention as ones to build them with. Returns whether
  /// there were new ones.
  bool pinMacros(const Dependencies &dependencies) {
    const size_t before = pinnedMacros.size();
    for (const std::string &flag : compilation.flags)
      if (const llvm::StringRef macro = macroOf(flag);
          !macro.empty() && macro != "NDEBUG" && dependencies.mention(macro))
        pinnedMacros.insert(macro);
    return pinnedMacros.size() > before;
  }

  bool isShadowed(const Dependencies &dependencies) {
    if (llvm::any_of(dependencies.filesRead, [&](const FileStamp &file) {
          return compilation.overlayOf(file.path) != nullptr;
        }))
      return true;
    return llvm::any_of(session.invocation().getHeaderSearchOpts().UserEntries, [&](auto &folder) {
      return isProjectFolder(folder) && dependencies.areShadowedBy(folder.Path);
    });
  }

  void startFromHeaders(Session &user) const {
    if (headers.empty())
      return;
    for (const auto [index, header] : llvm::enumerate(headers)) {
      user.files().addCopy(sourcePath(index), layers[index].text);
      user.files().addFile(binaryPath(index), header.bytes);
    }
    clang::PreprocessorOptions &options = user.invocation().getPreprocessorOpts();
    options.ImplicitPCHInclude = binaryPath(headers.size() - 1);
    // The cache has checked more than Clang would, and Clang would object to the file's own flags.
    options.DisablePCHOrModuleValidation = clang::DisableValidationForModuleKind::PCH;
    llvm::erase(options.Includes, preludePath());
    llvm::erase_if(options.Macros, [&](const auto &macro) {
      return pinnedMacros.contains(macroOf("-D" + macro.first));
    });
  }

  const Compilation &compilation;
  Session &session;
  PrecompiledCache cache;
  std::vector<Layer> layers;
  llvm::StringSet<> pinnedMacros;
  /// One for each of the first layers.
  std::vector<PrecompiledHeader> headers;
};

} // namespace

std::vector<PrecompiledHeader> usePrecompiledHeaders(const Compilation &compilation,
                                                     Session &session) {
  std::optional<PrecompiledCache> cache = PrecompiledCache::open(compilation.cacheFolder);
  if (!cache)
    return {};
  return Precompiler(compilation, session, std::move(*cache)).run();
}

} // namespace indexlint
