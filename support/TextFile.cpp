#include "support/TextFile.h"

#include "support/Limits.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"

namespace bittrue {
namespace {

llvm::Error tooLarge(llvm::StringRef name) {
  return refuse({name.str()}, "the file is larger than the limit of " +
                                  llvm::Twine(limits::fileBytes >> 20) +
                                  " MiB");
}

llvm::Error cannotRead(llvm::StringRef path, llvm::Error cause) {
  return refuse({path.str()},
                "cannot read the file: " + llvm::toString(std::move(cause)));
}

bool isUtf16(llvm::StringRef bytes) {
  bool hasMark = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
  return hasMark ||
         (bytes.size() >= 4 && bytes.take_front(4).count('\0') == 2 &&
          !bytes[0] == !bytes[2]);
}

} // namespace

llvm::Expected<std::string> readFile(llvm::StringRef path) {
  namespace fs = llvm::sys::fs;
  if (fs::is_directory(path))
    return refuse({path.str()}, "this is a folder, not a file");
  llvm::Expected<fs::file_t> file = fs::openNativeFileForRead(path);
  if (!file)
    return cannotRead(path, file.takeError());
  llvm::scope_exit closing([&] { std::ignore = fs::closeFile(*file); });

  // A pipe has no size to check beforehand, and may have no end.
  fs::file_status status;
  uint64_t size = fs::status(*file, status) ? 0 : status.getSize();
  if (size > limits::fileBytes)
    return tooLarge(path);
  std::string bytes;
  bytes.reserve(size);
  std::array<char, 1 << 16> chunk;
  while (bytes.size() <= limits::fileBytes) {
    llvm::Expected<size_t> count = fs::readNativeFile(*file, chunk);
    if (!count)
      return cannotRead(path, count.takeError());
    if (*count == 0)
      return bytes;
    bytes.append(chunk.data(), *count);
  }
  return tooLarge(path);
}

llvm::Expected<llvm::StringRef> asText(llvm::StringRef bytes,
                                       llvm::StringRef name) {
  if (bytes.size() > limits::fileBytes)
    return tooLarge(name);
  if (isUtf16(bytes))
    return refuse({name.str()}, "the file is in UTF-16; save it as UTF-8");
  bytes.consume_front("\xEF\xBB\xBF");
  size_t offset = bytes.find('\0');
  if (offset != llvm::StringRef::npos)
    return refuse(locationAt(bytes, offset, name),
                  "the file is not text: it has a zero byte");
  if (!llvm::json::isUTF8(bytes, &offset))
    return refuse(locationAt(bytes, offset, name),
                  "the file is not in UTF-8; save it as UTF-8");
  return bytes;
}

Location locationAt(llvm::StringRef text, size_t offset, llvm::StringRef name) {
  llvm::StringRef before = text.take_front(offset);
  size_t lineStart = before.rfind('\n') + 1;
  return {name.str(), static_cast<unsigned>(before.count('\n') + 1),
          static_cast<unsigned>(offset - lineStart + 1)};
}

} // namespace bittrue
