// Edits of one line of the user's text, which leave the rest as it was written.
// Each gives none where the text has a form that it does not know.
#pragma once

#include "ir/lint/Checks.h"
#include "support/Explanation.h"

namespace bittrue {

/// `spelling` is an op's name, and for a comparison its predicate too.
std::optional<Mend> respell(Linter &linter, mlir::Operation *op,
                            llvm::StringRef spelling);
/// Gives a value the other sign in the typed reading: by the mark of its op, or
/// by its hint if it is an argument.
std::optional<Mend> flipSign(Linter &linter, mlir::Value value);
std::optional<Mend> setHints(Linter &linter, mlir::func::FuncOp function,
                             llvm::StringRef attribute,
                             llvm::StringRef letters);

inline void offer(Finding &finding, std::optional<Mend> mend) {
  if (mend)
    explanationOf(finding).mends.push_back(std::move(*mend));
}

} // namespace bittrue
