#include "tool/fix/Sources.h"

#include "checks/support/files/FileKinds.h"
#include "checks/support/files/Paths.h"
#include "checks/support/files/SourceText.h"

#include "llvm/ADT/StringExtras.h"

namespace indexlint::fix {
namespace {

std::optional<std::string> bytesOf(const std::string &path, const frontend::Overlays &overlays) {
  if (const std::string *text = overlays.textOf(path))
    return *text;
  const auto buffer = llvm::expectedToOptional(support::readSourceBytes(path));
  return buffer ? std::optional((*buffer)->getBuffer().str()) : std::nullopt;
}

/// The offsets of a place's two ends in the file as it was read.
std::pair<size_t, size_t> offsetsOf(const Place &place, const SourceFile &file,
                                    const Patch &patch) {
  const auto entry = patch.find(file.path);
  const auto replacements =
      entry == patch.end() ? llvm::ArrayRef<Replacement>() : llvm::ArrayRef(entry->second);
  const std::string text = applied(file.text, replacements);
  llvm::StringRef rest = text;
  for (uint32_t line = 1; line < place.line; ++line)
    rest = rest.split('\n').second;
  const size_t offset = text.size() - rest.substr(place.column - 1).size();
  return {offsetBefore(offset, replacements), offsetBefore(offset + place.length, replacements)};
}

Place placeAt(const std::string &name, llvm::StringRef text, size_t offset, size_t length) {
  const llvm::StringRef before = text.take_front(offset);
  return {name, static_cast<uint32_t>(before.count('\n') + 1),
          static_cast<uint32_t>(before.size() - before.rfind('\n')), static_cast<uint32_t>(length)};
}

} // namespace

std::optional<Patch> combined(Patch first, const Patch &second) {
  for (const auto &[path, replacements] : second) {
    std::optional<Replacements> both = combined(first[path], replacements);
    if (!both)
      return std::nullopt;
    first[path] = std::move(*both);
  }
  return first;
}

const SourceFile *Sources::open(const std::string &name) {
  const auto [entry, isNew] = files.try_emplace(support::canonicalPath(name));
  if (std::optional<std::string> bytes = isNew ? bytesOf(name, overlays) : std::nullopt)
    if (std::optional<std::string> text = llvm::expectedToOptional(support::decodeSource(*bytes)))
      entry->second =
          std::make_unique<SourceFile>(entry->first, name, std::move(*bytes), std::move(*text));
  return entry->second.get();
}

FixedTexts Sources::textsWith(const Patch &patch) {
  FixedTexts texts;
  for (const auto &[path, replacements] : patch)
    texts[path] = applied(open(path)->text, replacements);
  return texts;
}

Place Sources::placeBefore(const Place &place, const Patch &patch) {
  if (!patch.contains(support::canonicalPath(place.file)))
    return place;
  const SourceFile &file = *open(place.file);
  return placeAt(file.name, file.text, offsetsOf(place, file, patch).first, place.length);
}

std::pair<Place, Place> Sources::placesAfter(const std::string &path, size_t begin, size_t end,
                                             const Patch &patch) {
  const SourceFile &file = *open(path);
  const std::string text = applied(file.text, patch.at(path));
  const auto [first, last] = offsetsAfter(begin, end, patch.at(path));
  return {placeAt(file.name, text, first, 0), placeAt(file.name, text, last, 0)};
}

std::optional<Anchor> Sources::anchorOf(const Place &place, const Patch &patch) {
  const SourceFile *file = open(place.file);
  if (file == nullptr)
    return std::nullopt;
  const auto [begin, end] = offsetsOf(place, *file, patch);
  const std::optional<size_t> first = file->tokens.startingAt(begin);
  return first ? std::optional(Anchor{*first, end}) : std::nullopt;
}

std::optional<Patch> Sources::asSaved(const Patch &patch) {
  std::optional<Patch> saved = Patch();
  for (const auto &[path, replacements] : patch) {
    if (!support::isEmbedded(path)) {
      (*saved)[path] = replacements;
      continue;
    }
    const SourceFile *host = open(support::hostOf(open(path)->name).str());
    for (const auto &[offset, length, text] : replacements) {
      const auto moved = hosts->spliceInHost(path, {offset, length, text});
      if (host == nullptr || !moved)
        return std::nullopt;
      saved = combined(std::move(*saved),
                       {{host->path, {{moved->offset, moved->length, moved->text}}}});
      if (!saved)
        return std::nullopt;
    }
  }
  for (const auto &[path, replacements] : *saved)
    if (support::isHost(path) &&
        !hosts->wouldGive(path, applied(open(path)->text, replacements), textsWith(patch)))
      return std::nullopt;
  return saved;
}

std::vector<outcome::Edit> Sources::editsOf(const Patch &patch) {
  std::vector<outcome::Edit> edits;
  for (const auto &[path, replacements] : patch) {
    const SourceFile &file = *open(path);
    std::optional<size_t> previousEnd;
    for (const Replacement &replacement : replacements) {
      size_t offset = replacement.offset;
      std::string text = replacement.text;
      // An edit stays within a line, and no two start at one place.
      for (const llvm::StringRef line :
           llvm::split(llvm::StringRef(file.text).substr(offset, replacement.length), '\n')) {
        if (offset != previousEnd)
          edits.push_back({placeAt(file.name, file.text, offset, 0), ""});
        edits.back().place.length += line.size();
        edits.back().text += std::exchange(text, "");
        offset += line.size() + 1;
      }
      previousEnd = replacement.end();
    }
  }
  return edits;
}

} // namespace indexlint::fix
