#pragma once

#include "checks/frontend/build/Project.h"
#include "checks/support/process/ChildProcess.h"
#include "runtime-verify/Verifier.h"
#include "runtime-verify/record/Recording.h"
#include "tool/engine/sources/Inputs.h"
#include "tool/engine/unit/Unit.h"
#include "tool/outcome/Report.h"

namespace indexlint::verify {

/// Begins the cause of a finding that only a recording shows.
inline constexpr llvm::StringLiteral kCauseOfRecording = "recorded";

/// Runs a recording's launches on the kernels of analysed files.
class Replayer {
public:
  /// Fails if the recording is damaged. Its contents are checked in another process until `finish`.
  static llvm::Expected<Replayer> open(llvm::StringRef folder, runtime::VerifyOptions options);

  /// Lends it a verifier that was started for the project of the first `observe`.
  void use(runtime::Verifier &started) { verifier = &started; }

  /// Sets that verifier going, while the units are analysed.
  void foresee(const frontend::Project &project, llvm::MutableArrayRef<engine::Unit> units) const;

  /// Adds the faults to the units' findings, and marks those that were found already.
  void observe(frontend::Project &project, const engine::Inputs &inputs,
               llvm::MutableArrayRef<engine::Unit> units);

  /// Says what the first `observe` covered, and gives the marked findings their verification.
  llvm::Error finish(outcome::Report &report);

private:
  Replayer(record::Recording recording, runtime::VerifyOptions options)
      : recording(std::move(recording)), options(options) {}

  record::Recording recording;
  runtime::VerifyOptions options;
  /// Sends what is damaged, or an empty text.
  std::unique_ptr<support::ChildProcess> checker;
  runtime::Verifier *verifier = nullptr;
  std::optional<outcome::ReplayAccount> account;
  std::vector<Problem> problems;
  std::optional<std::string> failure;
};

} // namespace indexlint::verify
