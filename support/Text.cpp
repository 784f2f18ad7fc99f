#include "support/Text.h"

#include "llvm/Support/ConvertUTF.h"

namespace bittrue {

Text::Text(llvm::MemoryBufferRef bytes) : name(bytes.getBufferIdentifier()) {
  llvm::StringRef raw = bytes.getBuffer();
  llvm::ArrayRef<char> units(raw.data(), raw.size());
  std::string converted;
  if (llvm::hasUTF16ByteOrderMark(units) &&
      llvm::convertUTF16ToUTF8String(units, converted))
    raw = converted;
  raw.consume_front("\xEF\xBB\xBF");
  text.reserve(raw.size());
  for (size_t at = 0; at < raw.size(); ++at)
    if (!raw.substr(at).starts_with("\r\n"))
      text += raw[at] == '\r' ? '\n' : raw[at];
}

Location Text::locate(llvm::StringRef piece) const {
  return locationAt(text, piece.data() - text.data(), name);
}

void Text::blank(llvm::StringRef piece) {
  auto start = text.begin() + (piece.data() - text.data());
  std::replace_if(
      start, start + piece.size(), [](char each) { return each != '\n'; }, ' ');
}

std::string quote(llvm::StringRef piece) {
  constexpr size_t longest = 48;
  return ("'" + piece.take_front(longest) +
          (piece.size() > longest ? "...'" : "'"))
      .str();
}

std::string counted(uint64_t count, llvm::StringRef noun) {
  return (llvm::Twine(count) + " " + noun + (count == 1 ? "" : "s")).str();
}

} // namespace bittrue
