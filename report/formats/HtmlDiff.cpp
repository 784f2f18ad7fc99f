// The IR on each side of a pass.
#include "report/formats/Html.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

namespace bittrue::html {
namespace {

struct Version {
  /// Lines get equal keys if they differ only in indentation and in the names
  /// of values, which every pass renumbers.
  Version(llvm::StringRef text, llvm::StringMap<unsigned> &known) {
    text.rtrim('\n').split(lines, '\n');
    for (llvm::StringRef line : lines) {
      std::string key;
      bool inName = false;
      for (char c : line.ltrim()) {
        inName &= llvm::isAlnum(c) || llvm::StringRef("_.$-").contains(c);
        if (!inName)
          key += c;
        inName |= c == '%';
      }
      keys.push_back(known.try_emplace(key, known.size()).first->second);
    }
  }

  Markup cell(size_t index, llvm::StringRef tone) const {
    return markup("<div class='row {}'><b>{}</b><code>{}</code></div>", tone,
                  index + 1, highlight(lines[index]));
  }

  llvm::SmallVector<llvm::StringRef, 0> lines;
  std::vector<unsigned> keys;
};

/// The nearest place at which the two go on alike, as the lines to skip in
/// each. It looks a bounded way ahead, so that long files take linear time.
std::pair<size_t, size_t> nextMatch(llvm::ArrayRef<unsigned> left,
                                    llvm::ArrayRef<unsigned> right) {
  constexpr size_t reach = 300;
  for (size_t sum = 1; sum < reach; ++sum)
    for (size_t i = 0, j = sum; i <= sum; ++i, --j)
      if (i < left.size() && j < right.size() && left[i] == right[j])
        return {i, j};
  return {std::min(left.size(), reach), std::min(right.size(), reach)};
}

} // namespace

Markup sideBySide(llvm::StringRef before, llvm::StringRef after) {
  constexpr size_t mostRows = 300, fewLines = 40, margin = 3;
  llvm::StringMap<unsigned> known;
  Version left(before, known), right(after, known);
  bool isShort = std::max(left.keys.size(), right.keys.size()) <= fewLines;

  bool isAlike = left.keys == right.keys;
  Markup cells, blank = markup("<div class='row blank'></div>");
  size_t i = 0, j = 0, rows = 0;
  auto addRow = [&](const Markup &one, const Markup &other) {
    cells += markup("{}{}\n", one, other);
    ++rows;
  };
  auto restOf = [](const Version &version, size_t start) {
    return llvm::ArrayRef(version.keys).drop_front(start);
  };
  auto isDone = [&] { return i == left.keys.size() && j == right.keys.size(); };
  // If nothing else changed, then the operands did.
  if (isAlike)
    for (size_t line = 0; line < left.keys.size(); ++line)
      if (left.lines[line] != right.lines[line])
        right.keys[line] = known.size();

  while (!isDone() && rows < mostRows) {
    llvm::ArrayRef<unsigned> rest = restOf(left, i);
    size_t same =
        std::ranges::mismatch(rest, restOf(right, j)).in1 - rest.begin();
    size_t head = rows ? margin : 0;
    size_t tail =
        same == rest.size() && j + same == right.keys.size() ? 0 : margin;
    for (size_t line = 0; line < same; ++line, ++i, ++j)
      if (isShort || line < head || line + tail >= same ||
          same == head + tail + 1)
        addRow(left.cell(i, ""), right.cell(j, ""));
      else if (line == head)
        cells += markup("<div class='gap'>{} alike</div>\n",
                        counted(same - head - tail, "line"));
    auto [removed, added] = nextMatch(restOf(left, i), restOf(right, j));
    for (size_t line = 0; line < std::max(removed, added); ++line)
      addRow(line < removed ? left.cell(i++, "removed") : blank,
             line < added ? right.cell(j++, "added") : blank);
  }
  if (!isDone())
    cells += markup("<div class='gap'>the rest is not shown</div>\n");
  return markup(
      "<div class='code sides'><h5>Before</h5><h5>After</h5>\n{}</div>", cells);
}

} // namespace bittrue::html
