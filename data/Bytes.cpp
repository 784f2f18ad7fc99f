#include "data/Bytes.h"

#include "support/TextFile.h"

#include "llvm/Support/FileSystem.h"

namespace bittrue {

namespace fs = llvm::sys::fs;

Bytes::Bytes(llvm::StringRef name, std::string all)
    : name(name), size(all.size()),
      window(std::make_shared<std::string>(std::move(all))) {}

Bytes::~Bytes() {
  if (descriptor >= 0)
    std::ignore = fs::closeFile(descriptor);
}

llvm::Expected<std::shared_ptr<Bytes>> Bytes::open(llvm::StringRef path) {
  if (!fs::is_regular_file(path)) {
    llvm::Expected<std::string> all = readFile(path);
    if (!all)
      return all.takeError();
    return std::make_shared<Bytes>(path, std::move(*all));
  }
  auto bytes = std::make_shared<Bytes>(path, "");
  std::error_code failure = fs::file_size(path, bytes->size);
  if (!failure)
    failure = fs::openFileForRead(path, bytes->descriptor);
  if (failure)
    return refuse({path.str()}, "cannot read the file: " + failure.message());
  return bytes;
}

llvm::Expected<Bytes::Piece> Bytes::read(uint64_t offset, uint64_t length) {
  constexpr uint64_t leastWindow = 1 << 18;
  length = std::min(length, size - offset);
  if (offset < windowStart || offset + length > windowStart + window->size()) {
    std::string next(std::min(std::max(length, leastWindow), size - offset), 0);
    for (llvm::MutableArrayRef<char> rest(next.data(), next.size());
         !rest.empty();) {
      llvm::Expected<size_t> count = fs::readNativeFileSlice(
          descriptor, rest, offset + next.size() - rest.size());
      if (!count || *count == 0)
        return refuse({name}, "cannot read the file: " +
                                  (count ? "it has become shorter"
                                         : toString(count.takeError())));
      rest = rest.drop_front(*count);
    }
    window = std::make_shared<std::string>(std::move(next));
    windowStart = offset;
  }
  return Piece{window,
               llvm::StringRef(*window).substr(offset - windowStart, length)};
}

llvm::Expected<std::string> Bytes::readAll() const {
  return descriptor < 0 ? *window : readFile(name);
}

} // namespace bittrue
