// Visiting and rewriting the parts of a program.
#pragma once

#include "ir/ast/Ast.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace bittrue::ast {

/// Every operation at any depth, each before those of its body.
template <class BlockType, class Visit>
void forEachOperation(BlockType &&block, Visit &&visit) {
  for (auto &operation : block) {
    visit(operation);
    forEachOperation(operation.body, visit);
  }
}

/// The expressions that the operation itself holds.
template <class OperationType, class Visit>
void forEachRoot(OperationType &operation, Visit &&visit) {
  for (auto &operand : operation.operands)
    visit(operand);
  for (auto &axis : operation.axes) {
    visit(axis.lower);
    visit(axis.upper);
  }
  if (operation.value)
    visit(operation.value);
}

/// The parameters of every function, and all that operations declare.
template <class BlockType, class Visit>
void forEachDeclaration(BlockType &&block, Visit &&visit) {
  forEachOperation(block, [&](auto &operation) {
    for (auto &parameter : operation.parameters)
      visit(parameter);
    for (auto &declaration : operation.declared)
      visit(declaration);
  });
}

/// Every subexpression, each before its operands.
void forEachExpr(const Expr &root,
                 llvm::function_ref<void(const Expr &)> visit);
void forEachExpr(llvm::ArrayRef<Operation> block,
                 llvm::function_ref<void(const Expr &)> visit);

/// Offers `replace` each subexpression, operands first. It returns what takes
/// its place, or no expression to keep it. A node stays the same object as long
/// as nothing in it is replaced.
using Replace = llvm::function_ref<Expr(const Expr &)>;
Expr rewrite(const Expr &root, Replace replace);
void rewrite(Block &block, Replace replace);

/// The variables and tensors that operations use but do not declare, in the
/// order of their first use.
struct FreeNames {
  std::vector<std::string> used;
  /// The variables among them that are assigned to.
  std::vector<std::string> assigned;
};
FreeNames freeNames(llvm::ArrayRef<Operation> operations);

} // namespace bittrue::ast
