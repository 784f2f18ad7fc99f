// A copy of a failing case while one edit is made to it.
#pragma once

#include "fuzz/programs/Shrinker.h"
#include "ir/ast/Evaluator.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringMap.h"

namespace bittrue::shrinker {

/// The first and the last value that each expression had on the failing input.
using History = llvm::DenseMap<const ast::Node *, std::array<ast::Integer, 2>>;

/// An edit need not leave a valid program: the result is checked afterwards.
class Draft {
public:
  struct Input {
    Shape shape;
    ast::Cells cells;
  };

  /// An operation by its place among all, in the order of `forEachOperation`.
  struct Position {
    ast::Block &block;
    size_t index;

    ast::Operation &operation() const { return block[index]; }
  };
  Position locate(size_t ordinal);

  /// Removes the operation, with the branches after it if it is an If.
  void remove(Position position);
  /// Removes what writes or needs a variable, tensor or function. What reads it
  /// gets the value that it had.
  void forget(const std::string &name);
  /// Puts the body in the operation's place, with each loop variable at the
  /// first or the last value that it had.
  void unwrap(Position position, bool atLast);
  void inlineCall(Position position);
  /// Turns a store or an allocation into a scalar result of the top function.
  void returnValue(Position position);
  void dropResult(size_t ordinal, size_t result);
  void dropParameter(size_t ordinal, size_t parameter);

  void replace(const ast::Expr &old, const ast::Expr &replacement);
  /// A new scalar argument of the top function.
  ast::Expr newArgument(const ast::Type &type, const ast::Integer &value);
  void resize(const std::string &tensor, size_t dimension, int64_t size);
  /// Changes the type everywhere. Numbers that no longer fit saturate.
  void retype(const ast::Type &from, const ast::Type &to);

  /// The inputs, cut to the shapes and types that the parameters now have.
  Trial fittedTrial() const;

  Program program;
  /// By the name of the parameter.
  llvm::StringMap<Input> inputs;
  std::shared_ptr<const History> history;

private:
  void replaceByHistory(ast::Block &block, const std::string &name,
                        bool atLast);
  std::string unusedName();
};

} // namespace bittrue::shrinker
