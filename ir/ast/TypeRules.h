// The rules that say in which type an op computes. Inference.h applies them.
#pragma once

#include "ir/ast/Expr.h"

#include "llvm/ADT/ArrayRef.h"

#include <array>
#include <functional>
#include <optional>

namespace bittrue::ast {

/// Covers arithmetic, comparisons and the arms of a select. A copy of a table
/// can be extended without touching the original.
class TypeRules {
public:
  /// The type that both operands are converted to, which is also the result's
  /// unless the op compares. None leaves the choice to the rules added before.
  using Rule = std::function<std::optional<Type>(Type left, Type right)>;

  /// HeteroCL's, which Allo took over: sums and products grow to fit.
  static std::shared_ptr<const TypeRules> heteroCL();
  /// Every op computes in the wider operand's type, and wraps.
  static std::shared_ptr<const TypeRules> wrapping();

  TypeRules &add(llvm::ArrayRef<Op> ops, const Rule &rule);
  std::optional<Type> apply(Op op, Type left, Type right) const;

private:
  std::array<std::vector<Rule>, opCount> table;
};

} // namespace bittrue::ast
