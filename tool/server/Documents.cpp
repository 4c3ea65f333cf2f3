#include "tool/server/Documents.h"

#include "checks/support/files/FileKinds.h"
#include "checks/support/files/Paths.h"
#include "checks/support/files/SourceText.h"

#include "llvm/ADT/STLExtras.h"

namespace indexlint::server {
namespace {

namespace json = llvm::json;
using std::chrono::milliseconds;

/// The other files wait for a pause in the typing.
constexpr milliseconds kPause{300};
constexpr milliseconds kIdle = std::chrono::hours(1);
constexpr std::array kAllTasks{Task::Diagnose, Task::Explain, Task::Suggest};

bool isCode(llvm::StringRef path) {
  return support::languageOfSource(path) || support::isHeader(path) || support::isHost(path);
}

} // namespace

void Documents::forget(Document &document) {
  for (Job &job : document.jobs) {
    job.answer.reset();
    // The first run precompiles the headers, which steady typing would never let it finish.
    job.isStale = job.child && !document.hasBeenAnalysed;
    if (job.child && !job.isStale)
      std::exchange(job.child, nullptr)->interrupt();
  }
}

void Documents::turnAway(Document &document) {
  for (Job &job : document.jobs)
    for (Receiver &receiver : std::exchange(job.receivers, {}))
      receiver(llvm::make_error<llvm::lsp::LSPError>("the text has changed",
                                                     llvm::lsp::ErrorCode::ContentModified));
}

void Documents::edit(const Uri &uri, int64_t version, std::string text) {
  if (!isCode(uri.file()))
    return;
  refresh(kPause);
  Document &document = documents[uri];
  turnAway(document);
  document.version = version;
  document.text = std::move(text);
  document.due = {};
}

void Documents::close(const Uri &uri) {
  auto closed = documents.extract(uri);
  if (closed.empty())
    return;
  turnAway(closed.mapped());
  closed.mapped().hasBeenAnalysed = true;
  forget(closed.mapped());
  publish(uri, closed.mapped().version, {});
  refresh(kPause);
}

void Documents::refresh(milliseconds delay) {
  for (Document &document : llvm::make_second_range(documents)) {
    forget(document);
    document.due = Clock::now() + delay;
  }
}

void Documents::ask(const Uri &uri, Task task, Receiver receiver) {
  static const json::Array kNothing;
  const auto document = documents.find(uri);
  if (document == documents.end())
    return receiver(&kNothing);
  Job &job = document->second[task];
  if (job.answer)
    return receiver(&*job.answer);
  job.receivers.push_back(std::move(receiver));
}

void Documents::start(const Uri &uri, Document &document, Task task) {
  const auto work = [&](const support::Channel &channel) {
    Question question{task, uri.file().str(), {}, options};
    for (const auto &[open, each] : documents)
      if (llvm::expectedToOptional(support::readSource(open.file())) !=
          llvm::expectedToOptional(support::decodeSource(each.text)).value_or(each.text))
        question.unsaved[support::locatedPath(open.file())] = each.text;
    llvm::Expected<outcome::Report> report = analyse(question);
    json::Array answer =
        report ? answerFrom(*report, task, uri) : answerFrom(toString(report.takeError()), task);
    channel.send(llvm::formatv("{0}", json::Value(std::move(answer))).str());
  };
  if (llvm::Error error = support::ChildProcess::start(work).moveInto(document[task].child))
    finish(uri, document, task,
           answerFrom("cannot start a process: " + toString(std::move(error)), task));
}

void Documents::finish(const Uri &uri, Document &document, Task task, json::Array answer) {
  Job &job = document[task];
  job.answer = std::move(answer);
  if (task == Task::Diagnose)
    publish(uri, document.version, *job.answer);
  for (Receiver &receiver : std::exchange(job.receivers, {}))
    receiver(&*job.answer);
}

void Documents::collect(const Uri &uri, Document &document, Task task) {
  Job &job = document[task];
  const std::unique_ptr<support::ChildProcess> child = std::move(job.child);
  std::optional<json::Value> answer =
      llvm::expectedToOptional(json::parse(child->channel.receive().value_or("")));
  const support::ChildProcess::Ending ending = child->end();
  document.hasBeenAnalysed = true;
  if (!std::exchange(job.isStale, false))
    finish(uri, document, task,
           answer ? std::move(*answer->getAsArray())
                  : answerFrom("its analysis " + ending.describe(), task));
}

milliseconds Documents::startWhatIsDue() {
  milliseconds wait = kIdle;
  bool isBusy = llvm::any_of(documents, [](auto &entry) {
    return entry.second[Task::Diagnose].child && entry.second.due != Clock::time_point();
  });
  for (auto &[uri, document] : documents) {
    if (const Job &first = document[Task::Diagnose]; first.answer) {
      // These find the file's parse in the cache.
      for (const Task task : kAllTasks)
        if (!document[task].receivers.empty() && !document[task].child)
          start(uri, document, task);
    } else if (const auto left = std::chrono::ceil<milliseconds>(document.due - Clock::now());
               left.count() > 0) {
      wait = std::min(wait, left);
    } else if (!first.child &&
               (document.due == Clock::time_point() || !std::exchange(isBusy, true))) {
      // The edited file at once, and the others one at a time.
      start(uri, document, Task::Diagnose);
    }
  }
  return wait;
}

void Documents::workUntil(const support::Channel &input) {
  // Edits that are waiting come first, since they would make the work stale.
  while (!input.waitForNews({})) {
    const milliseconds wait = startWhatIsDue();
    std::vector<const support::Channel *> channels{&input};
    for (const Document &document : llvm::make_second_range(documents))
      for (const Job &job : document.jobs)
        if (job.child)
          channels.push_back(&job.child->channel);
    support::Channel::waitForAny(channels, wait);
    for (auto &[uri, document] : documents)
      for (const Task task : kAllTasks)
        if (document[task].child && document[task].child->channel.waitForNews({}))
          collect(uri, document, task);
  }
}

} // namespace indexlint::server
