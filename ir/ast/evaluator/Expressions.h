// Expressions as closures over the evaluator's storage, in which names are
// looked up once and not on every run.
#pragma once

#include "ir/ast/Evaluator.h"
#include "ir/ast/evaluator/Exact.h"

#include "llvm/ADT/StringMap.h"

#include <deque>

namespace bittrue::ast {

/// The home of one declaration. Functions cannot recurse, so one is enough.
struct Slot {
  /// Dynamic sizes are replaced by those of the present call.
  Declaration declaration;
  /// Empty for a view and for a tensor parameter of a callee.
  Cells storage = {};
  Integer *first = nullptr;
  Shape steps = {};
  bool isReadOnly = false;

  /// Gives the slot cells of its own.
  void allocate();
  /// Makes it another name for the cells of `other`.
  void alias(const Slot &other);
};

/// The reference lasts until the same closure is called again.
using Compiled = std::function<const Integer &()>;

class ExpressionCompiler {
public:
  explicit ExpressionCompiler(Evaluator::Observer observer)
      : observer(std::move(observer)) {}

  Slot &declare(const Declaration &declaration);
  Slot &slot(llvm::StringRef name) { return *slotsByName.at(name); }

  Compiled compile(const Expr &expr);
  /// The same, converted to `type`.
  Compiled compile(const Expr &expr, const Type &type);
  /// The cell at the subscripts; if they are out of bounds, a spare one.
  std::function<Integer &()> compileCell(llvm::StringRef tensor,
                                         llvm::ArrayRef<Expr> subscripts);

  /// Notes undefined behaviour, if there is any. Closures go on with some
  /// value, and loops stop.
  void report(Trouble found) {
    if (!trouble)
      trouble = found;
  }
  Trouble trouble = nullptr;

private:
  Compiled compileNode(const Node &node);
  Compiled compileUnary(const Node &node);
  Compiled compileArithmetic(const Node &node);
  Compiled compileShift(const Node &node);
  Compiled compileTest(const Node &node);
  Compiled compileSelect(const Node &node);
  Compiled compileBitAccess(const Node &node);
  /// A value that the hardware acts on even if no select chooses it.
  const Integer &demand(const Compiled &value);

  Evaluator::Observer observer;
  std::deque<Slot> slots;
  llvm::StringMap<Slot *> slotsByName;
  /// Inside the arm that a select passes over, a shift may be too long.
  bool isDiscarded = false;
  Integer spareCell;
  const Integer truths[2] = {0, 1};
};

} // namespace bittrue::ast
