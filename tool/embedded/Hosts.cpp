#include "tool/embedded/Hosts.h"

#include "checks/support/files/FileKinds.h"
#include "checks/support/files/Paths.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace indexlint::embedded {
namespace {

void addFiles(const std::string &host, const Extraction &extraction,
              frontend::Overlays::TextsByPath &texts) {
  for (const Module &module : extraction.modules)
    for (const ExtractedFile &file : module.files)
      texts[host + Hosts::Host::folderOf(module) + file.name] = file.text;
}

Place placeAt(const Hosts::Host &host, size_t offset, size_t length) {
  Place place = host.lines.placeOf(host.lines.text().substr(offset, length));
  place.file = host.name;
  return place;
}

} // namespace

Remark Hosts::Host::remarkOn(const Obstacle &obstacle) const {
  return {obstacle.offset == 0 ? Place{.file = name} : placeAt(*this, obstacle.offset, 1),
          obstacle.reason};
}

Hosts::Hosts(std::map<std::string, std::string> texts, std::string folder)
    : cacheFolder(std::move(folder)) {
  std::vector<HostText> views;
  views.reserve(texts.size());
  for (const auto &[name, text] : texts)
    views.push_back({name, text});
  for (auto [entry, extraction] : llvm::zip_equal(texts, extract(views, cacheFolder)))
    hosts.try_emplace(support::canonicalPath(entry.first), entry.first,
                      frontend::SourceLines(std::move(entry.second)), std::move(extraction));
}

frontend::Overlays::TextsByPath Hosts::overlays() const {
  frontend::Overlays::TextsByPath texts;
  for (const auto &[path, host] : hosts)
    addFiles(path, host.extraction, texts);
  return texts;
}

std::optional<Hosts::Source> Hosts::find(llvm::StringRef file) const {
  if (!support::isEmbedded(file))
    return std::nullopt;
  const llvm::StringRef name = support::hostOf(file);
  const auto host = hosts.find(support::canonicalPath(name));
  if (host != hosts.end())
    for (const Module &module : host->second.extraction.modules)
      for (const ExtractedFile &each : module.files)
        if (file.substr(name.size()) == Host::folderOf(module) + each.name)
          return Source{&host->second, &each};
  return std::nullopt;
}

Place Hosts::placeInHost(const Place &place) const {
  const std::optional<Source> source = find(place.file);
  if (!source)
    return support::isEmbedded(place.file) ? Place{.file = support::hostOf(place.file).str()}
                                           : place;
  const ExtractedFile &file = *source->file;
  const size_t offset = place.line == 0 ? 0 : frontend::SourceLines(file.text).offsetOf(place);
  const size_t first = file.originOf(offset);
  const size_t last = file.originOf(offset + std::max(place.length, 1U) - 1);
  return placeAt(*source->host, first,
                 place.length == 0 ? 0
                 : last >= first   ? last + 1 - first
                                   : 1);
}

std::optional<Place> Hosts::placeOfLine(llvm::StringRef name, uint32_t line) const {
  const auto host = hosts.find(support::canonicalPath(name));
  if (host == hosts.end())
    return std::nullopt;
  for (const Module &module : host->second.extraction.modules) {
    const ExtractedFile &file = module.files.front();
    const frontend::SourceLines lines(file.text);
    for (uint32_t number = 1; const std::optional<llvm::StringRef> text = lines.line(number);
         ++number)
      if (const size_t start = text->ltrim().data() - lines.text().data();
          placeAt(host->second, file.originOf(start), 0).line == line)
        return Place{host->second.name + Host::folderOf(module) + file.name, number};
  }
  return std::nullopt;
}

std::optional<std::string> Hosts::cellAt(const Place &place) const {
  const auto host = support::isNotebook(place.file) ? hosts.find(support::canonicalPath(place.file))
                                                    : hosts.end();
  if (host == hosts.end() || place.line == 0)
    return std::nullopt;
  const size_t offset = host->second.lines.offsetOf(place);
  for (const Cell &cell : llvm::reverse(host->second.extraction.cells))
    if (const auto line = llvm::upper_bound(cell.lineStarts, offset) - cell.lineStarts.begin())
      return llvm::formatv("cell {0}, line {1}", cell.number, line);
  return std::nullopt;
}

std::optional<Hosts::Splice> Hosts::spliceInHost(llvm::StringRef name, const Splice &splice) const {
  const std::optional<Source> source = find(name);
  if (!source)
    return std::nullopt;
  const ExtractedFile &file = *source->file;
  const llvm::StringRef text = file.text;
  const llvm::StringRef host = source->host->lines.text();
  const size_t start = text.take_front(splice.offset).rfind('\n') + 1;
  const llvm::StringRef lines = text.slice(start, text.find('\n', splice.offset + splice.length));
  if (host.substr(file.originOf(start), lines.size()) != lines)
    return std::nullopt;
  Splice result{file.originOf(start) + splice.offset - start, splice.length, splice.text};
  if (!llvm::StringRef(splice.text).contains('\n'))
    return result;
  // A new line begins as this one does: with the string's margin, or with a new pair of quotes.
  const llvm::StringRef lineBreak =
      start == 0 ? "" : host.slice(file.originOf(start - 1), file.originOf(start));
  if (lineBreak.empty() || lineBreak.find_first_not_of("\n\\n\"', \t") != llvm::StringRef::npos)
    return std::nullopt;
  result.text = llvm::join(llvm::split(splice.text, '\n'), lineBreak);
  return result;
}

bool Hosts::wouldGive(const std::string &host, llvm::StringRef text,
                      const std::map<std::string, std::string> &changed) const {
  frontend::Overlays::TextsByPath wanted;
  addFiles(host, hosts.at(host).extraction, wanted);
  for (auto &[path, own] : wanted)
    if (const auto fixed = changed.find(path); fixed != changed.end())
      own = fixed->second;
  frontend::Overlays::TextsByPath given;
  addFiles(host, extract({{host, text}}, cacheFolder).front(), given);
  return given == wanted;
}

} // namespace indexlint::embedded
