// The expressions that the affine dialect can hold. Its arithmetic must not
// overflow, so it gets only loop variables, narrow symbols and small constants.
#include "ir/ast/builder/Builder.h"

namespace bittrue::ast {

static bool isSmallConstant(const Expr &expr) {
  return expr->op == Op::Constant && expr->type.isIntegerOrIndex() &&
         abs(expr->value) <= (1 << 26);
}

static std::string numbered(char letter, size_t count) {
  return commaList(llvm::seq(count),
                   [letter](size_t index) { return cat(letter, index); });
}

std::string Builder::AffineOperands::formal() const {
  return cat("(", numbered('d', dimensions.size()), ")",
             symbols.empty() ? ""
                             : cat("[", numbered('s', symbols.size()), "]"));
}

std::string Builder::AffineOperands::actual() const {
  return cat("(", llvm::join(dimensions, ", "), ")",
             symbols.empty() ? "" : cat("[", llvm::join(symbols, ", "), "]"));
}

bool Builder::isAffine(const Expr &expr) const {
  if (isSmallConstant(expr))
    return true;
  if (!expr->type.isIndex())
    return false;
  const std::vector<Expr> &operands = expr->operands;
  switch (expr->op) {
  case Op::Variable:
    return bindings.at(expr->name).affine != Binding::Affine::No;
  case Op::Neg:
    return isAffine(operands[0]);
  case Op::Mul:
    if (llvm::none_of(operands, isSmallConstant))
      return false;
    [[fallthrough]];
  case Op::Add:
  case Op::Sub:
    return isAffine(operands[0]) && isAffine(operands[1]);
  case Op::FloorDiv:
  case Op::CeilDiv:
  case Op::Mod:
    return isAffine(operands[0]) && isSmallConstant(operands[1]) &&
           operands[1]->value > 0;
  default:
    return false;
  }
}

static bool isCombination(const Expr &bound, Op combiner) {
  return bound->op == combiner && bound->type.isIndex();
}

bool Builder::isAffineBound(const Expr &bound, Op combiner) const {
  if (!isCombination(bound, combiner))
    return isAffine(bound);
  return isAffine(bound->operands[0]) && isAffine(bound->operands[1]);
}

std::string Builder::affineText(const Expr &expr, AffineOperands *operands) {
  if (expr->op == Op::Constant)
    return expr->value.str();
  if (expr->op == Op::Variable) {
    const Binding &binding = bindings.at(expr->name);
    bool isSymbol = binding.affine == Binding::Affine::Symbol;
    if (!operands)
      return isSymbol ? cat("symbol(", binding.name, ")") : binding.name;
    auto &names = isSymbol ? operands->symbols : operands->dimensions;
    if (!llvm::is_contained(names, binding.name))
      names.push_back(binding.name);
    return cat(isSymbol ? 's' : 'd',
               llvm::find(names, binding.name) - names.begin());
  }
  auto operand = [&](unsigned index) {
    const Expr &inner = expr->operands[index];
    std::string text = affineText(inner, operands);
    return inner->operands.empty() && text[0] != '-' ? text
                                                     : cat("(", text, ")");
  };
  std::string left = operand(0);
  if (expr->op == Op::Neg)
    return "-" + left;
  return cat(left, " ", spelling(expr->op), " ", operand(1));
}

/// A map with its operands, after `min` or `max` if it has two results.
std::string Builder::affineBound(const Expr &bound, Op combiner) {
  if (bound->op == Op::Constant)
    return bound->value.str();
  bool isCombined = isCombination(bound, combiner);
  AffineOperands operands;
  std::string results = commaList(
      isCombined ? llvm::ArrayRef(bound->operands) : llvm::ArrayRef(bound),
      [&](const Expr &result) { return affineText(result, &operands); });
  return cat(isCombined ? cat(spelling(combiner), " ") : "", "affine_map<",
             operands.formal(), " -> (", results, ")>", operands.actual());
}

std::optional<Value> Builder::buildAffineValue(const Expr &expr) {
  Op combiner = expr->op == Op::Max ? Op::Max : Op::Min;
  if (!isPlain() || !prefersAffine || regionDepth == 0 ||
      !isAffineBound(expr, combiner))
    return std::nullopt;
  return define(Type::index(),
                cat(expr->op == combiner ? "affine." : "affine.apply ",
                    affineBound(expr, combiner)));
}

std::optional<std::string> Builder::affineCondition(const Expr &condition) {
  Op op = condition->op;
  if (!prefersAffine || !isComparison(op) || op == Op::Ne ||
      !condition->operandType.isIndex() || !isAffine(condition->operands[0]) ||
      !isAffine(condition->operands[1]))
    return std::nullopt;
  bool isLess = op == Op::Lt || op == Op::Le;
  AffineOperands operands;
  std::string greater = affineText(condition->operands[isLess], &operands);
  std::string less = affineText(condition->operands[!isLess], &operands);
  return cat("affine_set<", operands.formal(), " : (", greater, " - (", less,
             ")", op == Op::Lt || op == Op::Gt ? " - 1" : "",
             op == Op::Eq ? " == 0)>" : " >= 0)>", operands.actual());
}

} // namespace bittrue::ast
