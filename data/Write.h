// Writing an output as a data file that `--input` and `--expect` read back.
#pragma once

#include "data/Tensor.h"

namespace bittrue {

/// The extension picks the format: .npy, .json, .csv, .tsv, .dat, .txt, or
/// .hex and .mem for bit patterns. Several samples get a leading axis, or a
/// line each. Every error is a Refusal.
class SampleWriter {
public:
  static llvm::Expected<SampleWriter> open(llvm::StringRef path, size_t count);

  llvm::Error add(const Tensor &sample);
  /// The file appears now, whole or not at all.
  llvm::Error finish();

private:
  llvm::Expected<std::string> format(const Tensor &sample);

  std::string path, extension;
  size_t count = 0, added = 0;
  Shape shape;
  /// What goes before the samples, which wait in a file with no name.
  std::string head;
  std::shared_ptr<FILE> spool;
};

} // namespace bittrue
