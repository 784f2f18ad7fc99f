// Versions of a kernel that show its intermediate values. This header includes
// none of MLIR's.
#pragma once

#include "ir/Kernel.h"

namespace bittrue {

bool usesTosa(const Kernel &kernel);

/// A result of an op in the body of a kernel's function.
struct Layer {
  /// The op as the file spells it.
  std::string name;
  Location location;
  /// The op's place in the body, and which of its results this is.
  size_t position;
  unsigned result;
  /// Of a call.
  std::string callee;
};

/// The computed values that result `output` depends on, in the order of the
/// file. Empty unless the function is one block.
std::vector<Layer> layersBehind(const Kernel &kernel, size_t output);

/// The kernel with these as its results.
llvm::Expected<Kernel> returning(const Kernel &kernel,
                                 llvm::ArrayRef<Layer> layers);
/// The kernel with the operands of the layer's op as its results.
llvm::Expected<Kernel> returningOperands(const Kernel &kernel,
                                         const Layer &layer);

} // namespace bittrue
