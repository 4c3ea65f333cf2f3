#pragma once

#include "checks/support/process/ChildProcess.h"
#include "tool/server/Question.h"

#include "llvm/Support/LSP/Transport.h"

#include <array>
#include <chrono>

namespace indexlint::server {

/// The open files, and the work that keeps what is known of them up to date.
class Documents {
public:
  using Uri = llvm::lsp::URIForFile;
  using Publish = std::function<void(const Uri &, int64_t version, const llvm::json::Array &)>;
  using Receiver = llvm::lsp::Callback<const llvm::json::Array *>;

  Documents(Analyse analyse, Publish publish)
      : analyse(std::move(analyse)), publish(std::move(publish)) {}

  /// Opens it, if need be.
  void edit(const Uri &uri, int64_t version, std::string text);
  void close(const Uri &uri);
  /// For a change that may bear on any of them.
  void refresh(std::chrono::milliseconds delay = {});

  /// Answered once it is known, or with an error when the text changes first.
  void ask(const Uri &uri, Task task, Receiver receiver);
  /// Does the work until there is something to read.
  void workUntil(const support::Channel &input);

  std::vector<std::string> options;

private:
  using Clock = std::chrono::steady_clock;

  struct Job {
    std::optional<llvm::json::Array> answer;
    std::unique_ptr<support::ChildProcess> child;
    /// Whether that works on an older text.
    bool isStale = false;
    std::vector<Receiver> receivers;
  };

  struct Document {
    int64_t version = 0;
    std::string text;
    std::array<Job, kTasks> jobs;
    Clock::time_point due;
    bool hasBeenAnalysed = false;

    Job &operator[](Task task) { return jobs[static_cast<size_t>(task)]; }
  };

  static void forget(Document &document);
  static void turnAway(Document &document);
  /// Returns how long it is until more work is due.
  std::chrono::milliseconds startWhatIsDue();
  void start(const Uri &uri, Document &document, Task task);
  void finish(const Uri &uri, Document &document, Task task, llvm::json::Array answer);
  void collect(const Uri &uri, Document &document, Task task);

  Analyse analyse;
  Publish publish;
  std::map<Uri, Document> documents;
};

} // namespace indexlint::server
