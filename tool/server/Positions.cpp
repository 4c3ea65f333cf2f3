#include "tool/server/Positions.h"

#include "checks/support/files/FileKinds.h"
#include "checks/support/files/Paths.h"

#include "llvm/Support/FileSystem.h"

namespace indexlint::server {

namespace lsp = llvm::lsp;

Positions::Positions(const outcome::Report &report, const lsp::URIForFile &document)
    : texts(report.texts), hosts(*report.hosts), document(document),
      path(support::canonicalPath(document.file())) {}

bool Positions::isInDocument(const Place &place) const {
  return !place.file.empty() && support::canonicalPath(support::hostOf(place.file)) == path;
}

lsp::Range Positions::rangeOf(const Place &given) {
  const Place place = hosts.placeInHost(given);
  if (place.line == 0)
    return {};
  const frontend::SourceLines &lines = texts[place.file];
  const auto position = [&](size_t bytes) {
    bytes = std::min(bytes, lines.line(place.line).value_or("").size());
    return lsp::Position(static_cast<int>(place.line - 1),
                         static_cast<int>(lines.editorColumn(place.line, bytes) - 1));
  };
  const size_t before = std::max(place.column, 1U) - 1;
  return {position(before), position(before + place.length)};
}

std::optional<lsp::Location> Positions::locationOf(const Place &place) {
  if (isInDocument(place))
    return lsp::Location(document, rangeOf(place));
  const std::string file = support::canonicalPath(support::hostOf(place.file));
  const std::optional<lsp::URIForFile> uri =
      llvm::expectedToOptional(lsp::URIForFile::fromFile(file));
  if (!uri || !llvm::sys::fs::is_regular_file(file))
    return std::nullopt;
  return lsp::Location(*uri, rangeOf(place));
}

} // namespace indexlint::server
