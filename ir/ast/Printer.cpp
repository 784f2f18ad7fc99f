// The text of a program, for people to read.
#include "ir/ast/Ast.h"
#include "ir/ast/Text.h"

#include <charconv>

namespace bittrue::ast {
namespace {

using enum Operation::Kind;

std::string list(llvm::ArrayRef<Expr> exprs) {
  return commaList(exprs, [](const Expr &expr) { return toString(expr); });
}

std::string printConstant(const Node &node) {
  const Type &type = node.type;
  std::string number = node.value.str();
  if (type.isIndex() || type == Type::sint(32))
    return number;
  if (type.isFloat()) {
    char digits[32];
    number.assign(
        digits, std::to_chars(digits, std::end(digits), floatValue(node)).ptr);
  } else if (type.fraction != 0) {
    number += cat(" * 2^", -type.fraction);
  }
  return cat(toString(type), "(", number, ")");
}

bool isInfix(const Node &node) {
  return node.operands.size() == 2 && node.op != Op::Load &&
         (!llvm::isAlpha(spelling(node.op).front()) ||
          node.op == Op::LogicalAnd || node.op == Op::LogicalOr);
}

std::string printOperand(const Expr &expr) {
  return isInfix(*expr) ? cat("(", toString(expr), ")") : toString(expr);
}

std::string declarations(llvm::ArrayRef<Declaration> declared) {
  return commaList(declared, [](const Declaration &each) {
    std::string text = cat(each.name, ": ", toString(each.type));
    if (each.isTensor())
      text += cat("[", commaList(each.shape, sizeText), "]");
    return text;
  });
}

std::string names(llvm::ArrayRef<Declaration> declared) {
  return commaList(declared, &Declaration::name);
}

std::string ranges(llvm::ArrayRef<Axis> axes) {
  return commaList(axes, [](const Axis &axis) {
    return cat(axis.name, " in ", printOperand(axis.lower), "..",
               printOperand(axis.upper),
               axis.step == 1 ? "" : cat(" step ", axis.step));
  });
}

std::string window(const Operation &view) {
  if (view.strides.empty())
    return cat("flatten(", view.name, ")");
  auto print = [](const Stride &each) {
    return cat(each.offset, "::", each.step);
  };
  return cat(view.name, "[", commaList(view.strides, print), "]");
}

/// The operation's first line.
std::string header(const Operation &op) {
  std::string declared = declarations(op.declared);
  std::string value = op.value ? toString(op.value) : "";
  switch (op.kind) {
  case Let:
    return cat("let ", declared, " = ", value);
  case Assign:
    return cat(op.name, " = ", value);
  case Allocate:
    return cat("allocate ", declared, " = ", value);
  case Table:
    return cat(op.isKept ? "state " : "table ", declared, " = [",
               list(op.operands), "]");
  case View:
    return cat("view ", declared, " = ", window(op));
  case Store:
    return cat(op.name, "[", list(op.operands), "] = ", value);
  case Compute:
    return cat("compute ", declared, " at ", commaList(op.axes, &Axis::name));
  case Reduce:
    return cat("reduce ", declared, " = ", list(op.operands), " over ",
               ranges(op.axes));
  case For:
    return cat("for ", ranges(op.axes));
  case While:
    return cat("while ", value);
  case If:
    return cat("if ", value);
  case Elif:
    return cat("elif ", value);
  case Else:
    return "else";
  case Call:
    return cat(op.declared.empty() ? ""
                                   : cat("let ", names(op.declared), " = "),
               op.name, "(", list(op.operands), ")");
  case Function:
    return cat("function ", op.name, "(", declarations(op.parameters), ")");
  }
  llvm_unreachable("every kind has a header");
}

void printBlock(const Block &block, const std::string &indent,
                std::string &text) {
  for (const Operation &op : block) {
    text += cat(indent, op.place == Place::Accelerator ? "accelerated " : "",
                header(op));
    if (llvm::is_contained({Let, Assign, Allocate, Table, View, Store, Call},
                           op.kind)) {
      text += "\n";
      continue;
    }
    text += " {\n";
    printBlock(op.body, indent + "  ", text);
    if (op.kind == Compute || op.kind == Reduce)
      text += cat(indent, "  yield ", toString(op.value), "\n");
    if (!op.results.empty())
      text += cat(indent, "  return ", names(op.results), "\n");
    text += cat(indent, "}\n");
  }
}

} // namespace

std::string toString(const Expr &expr) {
  const std::vector<Expr> &operands = expr->operands;
  llvm::StringRef name = spelling(expr->op);
  switch (expr->op) {
  case Op::Constant:
    return printConstant(*expr);
  case Op::Variable:
    return expr->name;
  case Op::Load:
    return cat(expr->name, "[", list(operands), "]");
  case Op::Size:
    return cat(name, "(", expr->name, ", ", expr->value.str(), ")");
  case Op::Cast:
    return cat(toString(expr->type), "(", list(operands), ")");
  case Op::Neg:
  case Op::Invert:
    return cat(name, printOperand(operands[0]));
  case Op::GetSlice:
  case Op::SetSlice:
    return cat(name, "<", expr->operandType.width, ">(", list(operands), ")");
  default:
    if (isInfix(*expr))
      return cat(printOperand(operands[0]), " ", name, " ",
                 printOperand(operands[1]));
    return cat(name, "(", list(operands), ")");
  }
}

std::string toString(const Module &module) {
  std::string text;
  printBlock(module.functions, "", text);
  return text;
}

} // namespace bittrue::ast
