#include "checks/support/files/Paths.h"
#include "checks/support/text/Printable.h"
#include "tool/fix/Fixes.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <algorithm>
#include <cstdlib>

namespace indexlint::fix {
namespace {

constexpr size_t kContextLines = 3;

/// Each with its "\n", which only the last may lack.
std::vector<llvm::StringRef> linesOf(llvm::StringRef text) {
  std::vector<llvm::StringRef> lines;
  for (; !text.empty(); text = text.drop_front(lines.back().size()))
    lines.push_back(text.take_front(text.split('\n').first.size() + 1));
  return lines;
}

/// The old lines from `first` up to `end` give way to `text`.
struct LineChange {
  size_t first = 0;
  size_t end = 0;
  std::string text;
};

void dropUnchangedLines(LineChange &change, llvm::ArrayRef<llvm::StringRef> oldLines) {
  const std::vector<llvm::StringRef> newLines = linesOf(change.text);
  llvm::ArrayRef<llvm::StringRef> kept = newLines;
  for (; change.first < change.end && !kept.empty() && kept.back() == oldLines[change.end - 1];
       --change.end)
    kept = kept.drop_back();
  for (; change.first < change.end && !kept.empty() && kept.front() == oldLines[change.first];
       ++change.first)
    kept = kept.drop_front();
  change.text = llvm::join(kept, "");
}

std::vector<LineChange> changedLines(const ContentChange &content,
                                     llvm::ArrayRef<llvm::StringRef> lines) {
  const auto startOf = [&](llvm::StringRef line) -> size_t {
    return line.data() - content.before.data();
  };
  const auto lineAt = [&](size_t offset) -> size_t {
    return std::ranges::upper_bound(lines, offset, {}, startOf) - lines.begin() - 1;
  };
  std::vector<LineChange> changes;
  for (llvm::ArrayRef<Replacement> left = content.replacements; !left.empty();) {
    LineChange change{lineAt(left.front().offset), 0, ""};
    const size_t start = startOf(lines[change.first]);
    Replacements within;
    do {
      change.end = lineAt(left.front().end()) + 1;
      within.push_back(left.consume_front());
      within.back().offset -= start;
    } while (!left.empty() && lineAt(left.front().offset) <= change.end);
    change.text =
        applied(llvm::join(lines.slice(change.first, change.end - change.first), ""), within);
    dropUnchangedLines(change, lines);
    changes.push_back(std::move(change));
  }
  return changes;
}

/// As git writes a name in a header.
std::string headerName(llvm::StringRef name) {
  const auto isSpecial = [](char byte) {
    return !llvm::isPrint(byte) || byte == '"' || byte == '\\';
  };
  if (llvm::none_of(name, isSpecial) && support::printable(name) == name)
    return name.str() + (name.contains(' ') ? "\t" : "");
  std::string quoted = "\"";
  for (const uint8_t byte : name.bytes()) {
    if (isSpecial(static_cast<char>(byte)) || byte == '#')
      quoted += {'\\', llvm::hexdigit(byte >> 6), llvm::hexdigit(byte >> 3 & 7),
                 llvm::hexdigit(byte & 7)};
    else
      quoted += static_cast<char>(byte);
  }
  return quoted + '"';
}

/// Whether a terminal or the runner of a GitHub workflow would obey what the source text says.
bool isInterpreted(llvm::raw_ostream &out) {
  const auto *file = dynamic_cast<const llvm::raw_fd_ostream *>(&out);
  return out.is_displayed() ||
         (std::getenv("GITHUB_ACTIONS") != nullptr && file != nullptr && !file->isRegularFile());
}

class HunkWriter {
public:
  HunkWriter(llvm::ArrayRef<llvm::StringRef> lines, llvm::raw_ostream &out)
      : lines(lines), out(out) {}

  void write(llvm::ArrayRef<LineChange> changes) {
    const size_t first = changes.front().first - std::min(changes.front().first, kContextLines);
    const size_t end = std::min(changes.back().end + kContextLines, lines.size());
    int64_t growth = 0;
    for (const LineChange &change : changes)
      growth += linesOf(change.text).size() - (change.end - change.first);
    out << "@@ -" << first + 1 << ',' << end - first << " +" << first + 1 + shift << ','
        << end - first + growth << " @@\n";
    shift += growth;
    size_t done = first;
    for (const LineChange &change : changes) {
      writeLines(' ', lines.slice(done, change.first - done));
      writeLines('-', lines.slice(change.first, change.end - change.first));
      writeLines('+', linesOf(change.text));
      done = change.end;
    }
    writeLines(' ', lines.slice(done, end - done));
  }

private:
  void writeLines(char mark, llvm::ArrayRef<llvm::StringRef> marked) {
    for (llvm::StringRef line : marked) {
      const bool isEnded = line.consume_back("\n");
      out << mark;
      if (isEscaped)
        llvm::interleave(
            llvm::split(line, '\t'), out,
            [&](llvm::StringRef part) { out << support::printable(part); }, "\t");
      else
        out << line;
      out << (isEnded ? "\n" : "\n\\ No newline at end of file\n");
    }
  }

  llvm::ArrayRef<llvm::StringRef> lines;
  llvm::raw_ostream &out;
  bool isEscaped = isInterpreted(out);
  /// How far the hunks so far have moved the lines.
  int64_t shift = 0;
};

} // namespace

void writeDiff(llvm::ArrayRef<FixedFile> files, llvm::raw_ostream &out) {
  for (const FixedFile &file : files) {
    // git patches neither a link nor a file beyond one.
    const std::string name = support::relativePath(support::canonicalPath(file.path));
    out << "--- " << headerName("a/" + name) << "\n+++ " << headerName("b/" + name) << '\n';
    const ContentChange &content = isInterpreted(out) ? file.text : file.bytes;
    const std::vector<llvm::StringRef> lines = linesOf(content.before);
    const std::vector<LineChange> changes = changedLines(content, lines);
    HunkWriter writer(lines, out);
    for (llvm::ArrayRef<LineChange> left = changes; !left.empty();) {
      size_t count = 1;
      while (count < left.size() && left[count].first <= left[count - 1].end + 2 * kContextLines)
        ++count;
      writer.write(left.take_front(count));
      left = left.drop_front(count);
    }
  }
}

} // namespace indexlint::fix
