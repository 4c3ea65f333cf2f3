#pragma once

#include "tool/server/Answers.h"

#include <functional>

namespace indexlint::server {

struct Question {
  Task task = Task::Diagnose;
  std::string file;
  frontend::Overlays::TextsByPath unsaved;
  /// The editor's, to follow those of the command line.
  std::vector<std::string> options;
};

/// Called in a process of its own, which may be ended at any time.
using Analyse = std::function<llvm::Expected<outcome::Report>(const Question &)>;

} // namespace indexlint::server
