// A generated program: its source, and how that is to become IR.
#pragma once

#include "ir/ast/IrBuilder.h"

#include <map>

namespace bittrue {

struct Program {
  /// The function to run is the last, and its results have their types, as
  /// after `ast::inferTypes`. The evaluator gives its meaning.
  ast::Module source;
  ast::Manner manner = ast::Manner::HeteroCL;
  /// The types that tensors had before a scheme gave them those in `source`.
  /// Only seeded faults look here.
  std::map<std::string, ast::Type> beforeScheme = {};
};

/// Whether it has a table that is kept between calls.
bool hasState(const Program &program);

/// The ports of the top function as the source types them, under the names that
/// `findKernel` gives. In plain MLIR every integer but an `i1` reads as signed.
Signature signatureOf(const Program &program);

} // namespace bittrue
