#include "tests/readers/Mutator.h"

#include "llvm/ADT/StringExtras.h"

#include <random>

namespace bittrue::readers {
namespace {

using llvm::StringRef;

constexpr llvm::StringLiteral openers = "([{<", closers = ")]}>";

/// Every number, word, string and group. They may lie within one another.
std::vector<StringRef> piecesOf(StringRef text) {
  std::vector<StringRef> pieces;
  std::vector<size_t> open;
  for (size_t at = 0, end = 0; at < text.size(); at = end) {
    char first = text[at];
    end = at + 1;
    auto skip = [&](auto belongs) {
      end += text.substr(end).take_while(belongs).size();
      pieces.push_back(text.slice(at, end));
    };
    if (llvm::isDigit(first)) {
      skip(llvm::isDigit);
    } else if (first == '"') {
      while (end < text.size() && text[end] != '"')
        end += text[end] == '\\' ? 2 : 1;
      pieces.push_back(text.slice(at, ++end));
    } else if (StringRef("%@^#!").contains(first)) {
      skip([](char c) { return llvm::isAlnum(c) || c == '_' || c == '.'; });
    } else if (llvm::isAlpha(first)) {
      skip([](char c) { return llvm::isAlpha(c) || c == '_' || c == '.'; });
    } else if (openers.contains(first)) {
      open.push_back(at);
    } else if (!open.empty() &&
               first == closers[openers.find(text[open.back()])]) {
      pieces.push_back(text.slice(open.back(), end));
      open.pop_back();
    }
  }
  return pieces;
}

char kindOf(StringRef piece) {
  char first = piece.front();
  return llvm::isDigit(first) ? '0' : llvm::isAlpha(first) ? 'a' : first;
}

} // namespace

std::string mutateWords(StringRef text, unsigned seed) {
  static constexpr llvm::StringLiteral edges[] = {"0",
                                                  "1",
                                                  "2",
                                                  "3",
                                                  "-1",
                                                  "64",
                                                  "65",
                                                  "16384",
                                                  "65536",
                                                  "2147483647",
                                                  "-2147483648",
                                                  "4294967296",
                                                  "9223372036854775807",
                                                  "-9223372036854775808",
                                                  "18446744073709551615",
                                                  "1.5",
                                                  "1e999",
                                                  "?"};
  std::vector<StringRef> pieces = piecesOf(text);
  if (pieces.empty())
    return text.str();
  std::mt19937 random(seed);
  auto pick = [&](const auto &all) { return all[random() % std::size(all)]; };
  StringRef piece = pick(pieces);
  llvm::erase_if(pieces,
                 [&](StringRef each) { return kindOf(each) != kindOf(piece); });

  std::string other = pick(pieces).str();
  unsigned way = random() % 8;
  if (way == 0)
    other = (piece + ", " + other).str();
  else if (way < 6 && kindOf(piece) == '0')
    other = pick(edges);
  else if (way < 3 && (openers.contains(piece.front()) || piece.front() == '"'))
    other = {piece.front(), piece.back()};
  size_t at = piece.begin() - text.begin();
  return (text.take_front(at) + other + text.substr(at + piece.size())).str();
}

} // namespace bittrue::readers
