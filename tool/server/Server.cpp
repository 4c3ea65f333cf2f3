#include "tool/server/Server.h"

#include "tool/server/Documents.h"

#include "llvm/ADT/STLExtras.h"

#include <unistd.h>

namespace indexlint::server {
namespace {

namespace json = llvm::json;
namespace lsp = llvm::lsp;

constexpr llvm::StringLiteral kName = "cuda-index-lint";

/// Parameters of which LLVM's protocol has no type, or not all fields.
struct Untyped {
  json::Value value = nullptr;

  const json::Value *at(std::initializer_list<llvm::StringRef> keys) const {
    const json::Value *found = &value;
    for (const llvm::StringRef key : keys)
      if (found != nullptr)
        found = found->getAsObject() != nullptr ? found->getAsObject()->get(key) : nullptr;
    return found;
  }
};

// NOLINTNEXTLINE(readability-identifier-naming): found by its arguments.
bool fromJSON(const json::Value &value, Untyped &parameters, json::Path /*path*/) {
  parameters.value = value;
  return true;
}

/// Lets the analyses go on while no message comes, so that one thread is enough, and may fork.
class Input : public lsp::JSONTransportInput {
public:
  explicit Input(Documents &documents) : documents(documents) {
    // A message in a buffer would be hidden from `poll`.
    std::setvbuf(stdin, nullptr, _IONBF, 0);
  }

  bool hasError() const override { return file.hasError(); }
  bool isEndOfInput() const override { return file.isEndOfInput(); }
  llvm::LogicalResult readDelimitedMessage(std::string &) override { return llvm::failure(); }
  llvm::LogicalResult readStandardMessage(std::string &message) override {
    documents.workUntil(descriptor);
    return file.readStandardMessage(message);
  }

private:
  Documents &documents;
  const support::Channel descriptor{dup(STDIN_FILENO)};
  lsp::JSONTransportInputOverFile file{stdin};
};

lsp::Range rangeOf(const json::Value &entry) {
  return llvm::cantFail(
      lsp::MessageHandler::parse<lsp::Range>(*entry.getAsObject()->get("range"), "", ""));
}

bool meets(const json::Value &entry, const lsp::Range &range) {
  const lsp::Range own = rangeOf(entry);
  return own.start.line <= range.end.line && range.start.line <= own.end.line;
}

class Server {
public:
  Server(Analyse analyse, llvm::StringRef version)
      : documents(std::move(analyse), std::bind_front(&Server::publish, this)), version(version) {
    handler.method("initialize", this, &Server::initialize);
    handler.notification("initialized", this, &Server::watchFiles);
    handler.method("shutdown", this, &Server::shutDown);
    handler.notification("textDocument/didOpen", this, &Server::open);
    handler.notification("textDocument/didChange", this, &Server::change);
    handler.notification("textDocument/didClose", this, &Server::close);
    handler.notification("textDocument/didSave", this, &Server::refresh);
    handler.notification("workspace/didChangeWatchedFiles", this, &Server::refresh);
    handler.notification("workspace/didChangeConfiguration", this, &Server::configure);
    handler.method("textDocument/hover", this, &Server::hover);
    handler.method("textDocument/inlayHint", this, &Server::inlayHints);
    handler.method("textDocument/codeAction", this, &Server::codeActions);
  }

  bool run() { return !llvm::errorToBool(transport.run(handler)) && isShutDown; }

private:
  using Reply = lsp::Callback<json::Value>;

  void initialize(const Untyped &parameters, Reply reply) {
    const json::Value *watches = parameters.at(
        {"capabilities", "workspace", "didChangeWatchedFiles", "dynamicRegistration"});
    canWatch = watches != nullptr && watches->getAsBoolean() == true;
    readOptions(parameters.at({"initializationOptions", "options"}));
    json::Object sync{{"openClose", true},
                      {"change", static_cast<int>(lsp::TextDocumentSyncKind::Full)},
                      {"save", true}};
    reply(
        json::Object{{"serverInfo", json::Object{{"name", kName}, {"version", version}}},
                     {"capabilities",
                      json::Object{{"positionEncoding", "utf-16"},
                                   {"textDocumentSync", std::move(sync)},
                                   {"hoverProvider", true},
                                   {"inlayHintProvider", true},
                                   {"codeActionProvider",
                                    json::Object{{"codeActionKinds", json::Array{"quickfix"}}}}}}});
  }

  void watchFiles(const lsp::NoParams & /*parameters*/) {
    if (!canWatch)
      return;
    json::Array watchers;
    for (const char *pattern : {"**/.cuda-index-lint.{yaml,yml}", "**/compile_commands.json",
                                "**/*.{cu,cuh,h,hh,hpp,hxx,inl,inc,c,cc,cpp,cxx}"})
      watchers.push_back(json::Object{{"globPattern", pattern}});
    json::Object registration{{"id", "files"},
                              {"method", "workspace/didChangeWatchedFiles"},
                              {"registerOptions", json::Object{{"watchers", std::move(watchers)}}}};
    handler.outgoingRequest<json::Value, Untyped>(
        "client/registerCapability", [](const json::Value &, llvm::Expected<Untyped> result) {
          llvm::consumeError(result.takeError());
        })(json::Object{{"registrations", json::Array{std::move(registration)}}}, "watch");
  }

  void readOptions(const json::Value *given) {
    if (given == nullptr)
      return;
    json::Path::Root root;
    if (std::vector<std::string> options; json::fromJSON(*given, options, root))
      documents.options = std::move(options);
    else
      transport.notify("window/showMessage",
                       lsp::ShowMessageParams(lsp::MessageType::Error,
                                              (kName + ": 'options' is a list of strings").str()));
  }

  void configure(const Untyped &parameters) {
    readOptions(parameters.at({"settings", kName, "options"}));
    documents.refresh();
  }

  void shutDown(const lsp::NoParams & /*parameters*/, Reply reply) {
    isShutDown = true;
    reply(nullptr);
  }

  void open(const lsp::DidOpenTextDocumentParams &parameters) {
    const lsp::TextDocumentItem &item = parameters.textDocument;
    documents.edit(item.uri, item.version, item.text);
  }

  void change(const lsp::DidChangeTextDocumentParams &parameters) {
    if (!parameters.contentChanges.empty())
      documents.edit(parameters.textDocument.uri, parameters.textDocument.version,
                     parameters.contentChanges.back().text);
  }

  void close(const lsp::DidCloseTextDocumentParams &parameters) {
    documents.close(parameters.textDocument.uri);
  }

  void refresh(const lsp::NoParams & /*parameters*/) { documents.refresh(); }

  void publish(const lsp::URIForFile &uri, int64_t textVersion, const json::Array &diagnostics) {
    transport.notify("textDocument/publishDiagnostics",
                     json::Object{{"uri", uri},
                                  {"version", textVersion},
                                  {"diagnostics", json::Array(diagnostics)}});
  }

  /// Replies with what `pick` takes from the task's answer.
  template <typename Pick>
  void answer(const lsp::URIForFile &uri, Task task, Reply reply, Pick pick) {
    documents.ask(
        uri, task,
        [reply = std::move(reply), pick](llvm::Expected<const json::Array *> entries) mutable {
          if (entries)
            reply(pick(**entries));
          else
            reply(entries.takeError());
        });
  }

  static json::Value allWithin(llvm::StringRef key, const lsp::Range &range,
                               const json::Array &entries) {
    json::Array found;
    for (const json::Value &entry : entries)
      if (const json::Value *value = entry.getAsObject()->get(key);
          value != nullptr && meets(entry, range))
        found.push_back(*value);
    return found;
  }

  void hover(const lsp::TextDocumentPositionParams &parameters, Reply reply) {
    answer(parameters.textDocument.uri, Task::Explain, std::move(reply),
           [position = parameters.position](const json::Array &entries) {
             const json::Value *innermost = nullptr;
             for (const json::Value &entry : entries)
               if (entry.getAsObject()->get("contents") != nullptr &&
                   rangeOf(entry).contains(position) &&
                   (innermost == nullptr || rangeOf(*innermost).contains(rangeOf(entry))))
                 innermost = &entry;
             return innermost != nullptr ? *innermost : nullptr;
           });
  }

  void inlayHints(const lsp::InlayHintsParams &parameters, Reply reply) {
    answer(parameters.textDocument.uri, Task::Explain, std::move(reply),
           std::bind_front(allWithin, "hint", parameters.range));
  }

  /// Editors ask at each move of the cursor, so fixes are looked for only at a diagnostic.
  void codeActions(const Untyped &raw, Reply reply) {
    const json::Value *uri = raw.at({"textDocument", "uri"});
    const json::Value *given = raw.at({"range"});
    lsp::URIForFile file;
    lsp::Range range;
    if (json::Path::Root root; uri == nullptr || given == nullptr || !fromJSON(*uri, file, root) ||
                               !fromJSON(*given, range, root))
      return reply(llvm::make_error<lsp::LSPError>("a file and a range are needed",
                                                   lsp::ErrorCode::InvalidParams));
    documents.ask(
        file, Task::Diagnose,
        [=, this, reply = std::move(reply)](llvm::Expected<const json::Array *> entries) mutable {
          if (!entries)
            return reply(entries.takeError());
          if (allWithin("code", range, **entries).getAsArray()->empty())
            return reply(json::Array());
          answer(file, Task::Suggest, std::move(reply),
                 std::bind_front(allWithin, "action", range));
        });
  }

  Documents documents;
  llvm::StringRef version;
  lsp::JSONTransport transport{std::make_unique<Input>(documents), llvm::outs()};
  lsp::MessageHandler handler{transport};
  bool canWatch = false;
  bool isShutDown = false;
};

} // namespace

bool serve(Analyse analyse, llvm::StringRef version) {
  return Server(std::move(analyse), version).run();
}

} // namespace indexlint::server
