#pragma once

#include "tool/outcome/Report.h"

#include "llvm/Support/LSP/Protocol.h"

namespace indexlint::server {

/// Turns a report's places into the editor's: in hosts, from 0 and in UTF-16 code units.
class Positions {
public:
  Positions(const outcome::Report &report, const llvm::lsp::URIForFile &document);

  bool isInDocument(const Place &place) const;
  llvm::lsp::Range rangeOf(const Place &given);
  /// Nothing for a built-in header, or no file.
  std::optional<llvm::lsp::Location> locationOf(const Place &place);

  frontend::SourceTexts texts;

private:
  const embedded::Hosts &hosts;
  llvm::lsp::URIForFile document;
  std::string path;
};

} // namespace indexlint::server
