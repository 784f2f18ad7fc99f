// The bytes of a file, of which only the part in use is in memory.
#pragma once

#include "support/Error.h"

namespace bittrue {

class Bytes {
public:
  /// What is not a regular file can be read only once, and so is read whole.
  static llvm::Expected<std::shared_ptr<Bytes>> open(llvm::StringRef path);
  Bytes(llvm::StringRef name, std::string all);
  Bytes(const Bytes &) = delete;
  ~Bytes();

  struct Piece {
    std::shared_ptr<const std::string> owner;
    llvm::StringRef bytes;
  };
  /// It is shorter where the file ends.
  llvm::Expected<Piece> read(uint64_t offset, uint64_t length);
  /// Refuses a file that is past the limit.
  llvm::Expected<std::string> readAll() const;

  std::string name;
  uint64_t size;

private:
  /// -1 if the window is the whole file.
  int descriptor = -1;
  std::shared_ptr<const std::string> window;
  uint64_t windowStart = 0;
};

} // namespace bittrue
