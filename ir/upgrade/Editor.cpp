#include "ir/upgrade/Editor.h"

#include "llvm/ADT/STLExtras.h"

namespace bittrue::upgrade {

size_t EditedText::originalOffset(size_t offset) const {
  const Piece &piece = *std::prev(llvm::partition_point(
      pieces, [&](const Piece &each) { return each.edited <= offset; }));
  return piece.original + (piece.isCopy ? offset - piece.edited : 0);
}

llvm::StringRef Editor::operator[](size_t index) const {
  return index < size() ? source.slice(tokens[index].offset, endOf(index)) : "";
}

size_t Editor::closer(size_t index) const {
  return index < size() ? tokens[index].last : index;
}

size_t Editor::typeEnd(size_t index) const {
  return (*this)[index + 1] == "<" ? closer(index + 1) : closer(index);
}

size_t Editor::skipAttributes(size_t index) const {
  return (*this)[index] == "{" ? closer(index) + 1 : index;
}

std::optional<size_t> Editor::find(size_t from, llvm::StringRef word) const {
  constexpr unsigned reach = 64;
  for (unsigned step = 0; step < reach && from < size(); ++step) {
    llvm::StringRef token = (*this)[from];
    if (token == word)
      return from;
    if (token.size() == 1 && llvm::StringRef(")]}>").contains(token))
      break;
    from = closer(from) + 1;
  }
  return std::nullopt;
}

std::string Editor::text(size_t first, size_t last) const {
  if (first > last || last >= size())
    return "";
  return render(first, last, tokens[first].offset, endOf(last)).text;
}

void Editor::replace(size_t first, size_t last, const llvm::Twine &text) {
  if (first > last || last >= size())
    return;
  replacements[first] = {last, text.str()};
  written += replacements[first].text.size();
}

EditedText Editor::finish() const {
  return render(0, size(), 0, source.size());
}

EditedText Editor::render(size_t first, size_t last, size_t begin,
                          size_t end) const {
  EditedText result;
  auto add = [&](size_t original, llvm::StringRef text, bool isCopy) {
    result.pieces.push_back({result.text.size(), original, isCopy});
    result.text += text;
  };
  auto edit = replacements.lower_bound(first);
  while (edit != replacements.end() && edit->first <= last) {
    size_t offset = tokens[edit->first].offset;
    add(begin, source.slice(begin, offset), /*isCopy=*/true);
    add(offset, edit->second.text, /*isCopy=*/false);
    begin = endOf(edit->second.last);
    edit = replacements.upper_bound(edit->second.last);
  }
  add(begin, source.slice(begin, end), /*isCopy=*/true);
  return result;
}

} // namespace bittrue::upgrade
