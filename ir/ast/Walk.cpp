#include "ir/ast/Walk.h"

#include "llvm/ADT/STLExtras.h"

namespace bittrue::ast {

bool Declaration::isDynamic() const {
  return llvm::is_contained(shape, dynamicSize);
}

int64_t Declaration::size() const {
  int64_t cells = 1;
  for (int64_t each : shape)
    cells *= each == dynamicSize ? 1 : each;
  return cells;
}

void forEachExpr(const Expr &root,
                 llvm::function_ref<void(const Expr &)> visit) {
  visit(root);
  for (const Expr &operand : root->operands)
    forEachExpr(operand, visit);
}

void forEachExpr(llvm::ArrayRef<Operation> block,
                 llvm::function_ref<void(const Expr &)> visit) {
  forEachOperation(block, [&](const Operation &operation) {
    forEachRoot(operation, [&](const Expr &root) { forEachExpr(root, visit); });
  });
}

Expr rewrite(const Expr &root, Replace replace) {
  std::optional<Node> changed;
  for (auto [index, operand] : llvm::enumerate(root->operands)) {
    Expr rewritten = rewrite(operand, replace);
    if (&*rewritten == &*operand)
      continue;
    if (!changed)
      changed = *root;
    changed->operands[index] = rewritten;
  }
  Expr current = changed ? Expr(std::move(*changed)) : root;
  Expr replacement = replace(current);
  return replacement ? replacement : current;
}

void rewrite(Block &block, Replace replace) {
  forEachOperation(block, [&](Operation &operation) {
    forEachRoot(operation, [&](Expr &root) { root = rewrite(root, replace); });
  });
}

namespace {

class FreeNameFinder {
public:
  void visit(const Operation &operation) {
    using enum Operation::Kind;
    size_t outer = bound.size();
    if (llvm::is_contained({Assign, Store, View}, operation.kind))
      note(operation.name, found.used);
    if (operation.kind == Assign)
      note(operation.name, found.assigned);
    bind(operation.parameters);
    if (operation.kind == Reduce)
      bind(operation.declared);
    for (const Axis &axis : operation.axes)
      bound.push_back(axis.name);
    for (const Operation &inner : operation.body)
      visit(inner);
    forEachRoot(operation, [&](const Expr &root) {
      forEachExpr(root, [&](const Expr &expr) {
        if (!expr->name.empty())
          note(expr->name, found.used);
      });
    });
    for (const Declaration &result : operation.results)
      note(result.name, found.used);
    bound.resize(outer);
    bind(operation.declared);
  }

  FreeNames found;

private:
  void bind(llvm::ArrayRef<Declaration> declarations) {
    for (const Declaration &declaration : declarations)
      bound.push_back(declaration.name);
  }
  void note(const std::string &name, std::vector<std::string> &names) const {
    if (!llvm::is_contained(bound, name) && !llvm::is_contained(names, name))
      names.push_back(name);
  }

  llvm::SmallVector<llvm::StringRef, 16> bound;
};

} // namespace

FreeNames freeNames(llvm::ArrayRef<Operation> operations) {
  FreeNameFinder finder;
  for (const Operation &operation : operations)
    finder.visit(operation);
  return std::move(finder.found);
}

} // namespace bittrue::ast
