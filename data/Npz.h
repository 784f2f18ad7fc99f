// NumPy's .npz format: a zip archive of .npy files.
#pragma once

#include "data/Cells.h"

struct zip;

namespace bittrue {

class Npz {
public:
  static llvm::Expected<Npz> open(llvm::StringRef path, std::string bytes);

  /// The array with that index as the data of `port`.
  llvm::Expected<Samples> read(size_t index, const Port &port) const;

  std::string path;
  /// Of the arrays.
  std::vector<std::string> names;

private:
  std::shared_ptr<const std::string> bytes;
  std::shared_ptr<zip> archive;
};

} // namespace bittrue
