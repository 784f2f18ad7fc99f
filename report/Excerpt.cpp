#include "report/Excerpt.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/Unicode.h"

namespace bittrue {
namespace {

struct Glyph {
  std::string shown;
  size_t width;
};

/// Takes one character off `text`, or one byte if it cannot be shown.
Glyph consumeGlyph(llvm::StringRef &text) {
  llvm::StringRef bytes =
      text.take_front(llvm::getNumBytesForUTF8(text.front()));
  int width = llvm::sys::unicode::columnWidthUTF8(bytes);
  if (width < 0)
    bytes = bytes.take_front(1);
  text = text.drop_front(bytes.size());
  if (width < 0)
    return {"\\x" + llvm::toHex(bytes), 4};
  return {bytes.str(), static_cast<size_t>(width)};
}

bool continuesWord(char c) { return llvm::isAlnum(c) || c == '_' || c == '.'; }

} // namespace

std::string printable(llvm::StringRef text) {
  std::string shown;
  while (!text.empty()) {
    if (text.consume_front("\n"))
      shown += '\n';
    else if (text.consume_front("\t"))
      shown += '\t';
    else
      shown += consumeGlyph(text).shown;
  }
  return shown;
}

Excerpt excerpt(llvm::StringRef line, unsigned column) {
  constexpr size_t window = 160, lead = 40, tabStop = 8;
  size_t caret = std::min<size_t>(column ? column - 1 : 0, line.size());
  size_t start = 0;
  if (line.size() > window && caret > window / 2)
    start = std::min(caret - lead, line.size() - window);
  // A character is not cut in two.
  while (start < caret && (line[start] & 0xC0) == 0x80)
    ++start;

  Excerpt shown = {start ? "..." : ""};
  size_t width = shown.indent = shown.line.size();
  llvm::StringRef rest = line.drop_front(start);
  auto offset = [&] { return line.size() - rest.size(); };
  while (!rest.empty() && offset() < start + window) {
    size_t blanks = tabStop - width % tabStop;
    Glyph glyph = rest.consume_front("\t")
                      ? Glyph{std::string(blanks, ' '), blanks}
                      : consumeGlyph(rest);
    shown.line += glyph.shown;
    width += glyph.width;
    if (offset() <= caret)
      shown.indent = width;
  }
  if (column) {
    llvm::StringRef word =
        line.slice(caret + 1, offset()).take_while(continuesWord);
    shown.length = 1 + word.size();
  }
  if (!rest.empty())
    shown.line += "...";
  return shown;
}

Sources::Sources(const std::map<std::string, std::string> &given) {
  for (const auto &[name, bytes] : given)
    add(name, bytes);
}

void Sources::add(const std::string &name, llvm::StringRef bytes) {
  File &file = files[name];
  file.text.emplace(llvm::MemoryBufferRef(bytes, name));
  file.text->content().split(file.lines, '\n');
}

std::optional<llvm::StringRef> Sources::line(const Location &location) {
  if (location.line == 0)
    return std::nullopt;
  // A pipe has been read already, and would block.
  auto [file, isNew] = files.try_emplace(location.file);
  if (isNew && llvm::sys::fs::is_regular_file(location.file))
    if (auto bytes = llvm::expectedToOptional(readFile(location.file)))
      add(location.file, *bytes);
  if (location.line > file->second.lines.size())
    return std::nullopt;
  return file->second.lines[location.line - 1];
}

std::string withoutNames(llvm::StringRef line) {
  static const llvm::Regex unstable(
      "%[A-Za-z0-9_$.#-]+|#(map|set)[0-9]*|loc[(].*|//.*|[[:space:]]+");
  std::string code;
  llvm::StringRef rest = line.take_front(1000);
  for (llvm::SmallVector<llvm::StringRef> parts; unstable.match(rest, &parts);
       rest = {parts[0].end(), size_t(rest.end() - parts[0].end())})
    code.append(rest.begin(), parts[0].begin())
        .append(code.ends_with(' ') ? "" : " ");
  return code += rest;
}

std::string utf8(llvm::StringRef text) {
  return llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
}

} // namespace bittrue
