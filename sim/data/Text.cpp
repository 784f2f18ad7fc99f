#include "sim/data/Text.h"

#include "ir/Limits.h"

#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"

namespace bittrue {

llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
readDataFile(llvm::StringRef path) {
  Location where = {path.str()};
  llvm::sys::fs::file_status status;
  std::error_code error = llvm::sys::fs::status(path, status);
  if (!error && status.getSize() > limits::fileBytes)
    return refuse(where, "the file is larger than the limit of " +
                             llvm::Twine(limits::fileBytes >> 20) + " MiB");
  if (!error && status.type() == llvm::sys::fs::file_type::character_file)
    return refuse(where, "this is a device, not a data file");
  auto bytes = llvm::MemoryBuffer::getFile(path);
  if (!bytes)
    return refuse(where, "cannot read the file: " + bytes.getError().message());
  return std::move(*bytes);
}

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
  llvm::StringRef before = content().take_front(piece.data() - text.data());
  // On the first line, `npos + 1` is 0.
  size_t lineStart = before.rfind('\n') + 1;
  return {name, static_cast<unsigned>(before.count('\n') + 1),
          static_cast<unsigned>(before.size() - lineStart + 1)};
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
