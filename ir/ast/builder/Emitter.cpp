#include "ir/ast/builder/Emitter.h"

#include <cmath>

namespace bittrue::ast {
namespace {

struct Opcodes {
  Op op;
  const char *ofSigned, *ofUnsigned, *ofFloat = nullptr, *ofFixed = nullptr;
};

/// For comparisons, the predicates.
constexpr Opcodes opcodes[] = {
    {Op::Add, "addi", "addi", "addf", "add_fixed"},
    {Op::Sub, "subi", "subi", "subf", "sub_fixed"},
    {Op::Mul, "muli", "muli", "mulf", "mul_fixed"},
    {Op::Div, "divsi", "divui", "divf", "div_fixed"},
    {Op::FloorDiv, "floordivsi", "divui"},
    {Op::CeilDiv, "ceildivsi", "ceildivui"},
    {Op::Rem, "remsi", "remui"},
    {Op::Mod, nullptr, "remui"},
    {Op::Min, "minsi", "minui", "minimumf", "min_fixed"},
    {Op::Max, "maxsi", "maxui", "maximumf", "max_fixed"},
    {Op::Shl, "shli", "shli", nullptr, "shl_fixed"},
    {Op::Shr, "shrsi", "shrui", nullptr, "shr_fixed"},
    {Op::And, "andi", "andi"},
    {Op::Or, "ori", "ori"},
    {Op::Xor, "xori", "xori"},
    {Op::Eq, "eq", "eq", "oeq"},
    {Op::Ne, "ne", "ne", "une"},
    {Op::Lt, "slt", "ult", "olt"},
    {Op::Le, "sle", "ule", "ole"},
    {Op::Gt, "sgt", "ugt", "ogt"},
    {Op::Ge, "sge", "uge", "oge"},
};

const char *opcode(Op op, const Type &type) {
  const Opcodes &row = *llvm::find_if(
      opcodes, [op](const Opcodes &each) { return each.op == op; });
  if (type.isFloat())
    return row.ofFloat;
  if (type.isFixed() && !isComparison(op))
    return row.ofFixed;
  return type.isSigned() ? row.ofSigned : row.ofUnsigned;
}

} // namespace

void Emitter::decline(const std::string &why) {
  if (problem.empty())
    problem = why;
}

void Emitter::line(const std::string &op) {
  text.append(4 + 2 * depth, ' ').append(op).push_back('\n');
}

void Emitter::open(const std::string &head) {
  line(head + " {");
  ++depth;
}

void Emitter::close(const std::string &tail) {
  --depth;
  line("}" + tail);
  depth += tail.ends_with('{');
}

std::string Emitter::takeBody() {
  constantNames.clear();
  nameCount = 0;
  return std::exchange(constants, "") + std::exchange(text, "");
}

Value Emitter::define(const Type &type, const std::string &op) {
  Value value{newName(), type};
  line(cat(value.name, " = ", op));
  return value;
}

std::string Emitter::dialect(llvm::StringRef name) {
  if (isPlain())
    decline(cat("plain MLIR has no '", name, "'"));
  return cat(manner == Manner::Allo ? "allo." : "hcl.", name);
}

std::string Emitter::typeText(const Type &type) {
  if (type.isFixed())
    return cat("!", dialect(type.isSigned() ? "Fixed" : "UFixed"), "<",
               type.width, ", ", type.fraction, ">");
  if (type == Type::sint(1) && !isPlain())
    decline("Int(1) needs plain MLIR, since HLS C++ reads an i1 as unsigned");
  return type.isIndex() ? "index" : cat(type.isFloat() ? "f" : "i", type.width);
}

std::string Emitter::literal(const Type &type, const Integer &value) {
  if (type.isFloat())
    return "0x" +
           llvm::utohexstr(value.convert_to<uint64_t>(), false, type.width / 4);
  return type.width == 1 && value != 0 ? "1" : value.str();
}

/// The dialect has no fixed-point constant, so it converts one that is exact.
Value Emitter::fixedConstant(const Type &type, const Integer &value) {
  if (value == 0)
    return convert(constant(Type::sint(32), 0), type);
  int low = lsb(abs(value)), high = msb(abs(value));
  int exponent = low - type.fraction, top = high - type.fraction;
  Integer odd = value / (Integer(1) << low);
  if (exponent >= 0)
    return convert(constant(Type::sint(std::max(32, top + 2)), odd << exponent),
                   type);
  if (high - low >= 53 || exponent < -1074)
    decline(cat("no double equals a constant of ", toString(type)));
  Type real = Type::floating(high - low < 24 && exponent >= -149 ? 32 : 64);
  Expr number =
      floatConstant(real, std::ldexp(odd.convert_to<double>(), exponent));
  return convert(constant(real, number->value), type);
}

Value Emitter::constant(const Type &type, const Integer &value) {
  if (type.isFixed())
    return fixedConstant(type, value);
  std::string op = cat("arith.constant", mark(type), " ", literal(type, value),
                       " : ", typeText(type));
  if (!isPlain())
    return define(type, op);
  std::string &name = constantNames[op];
  if (name.empty()) {
    name = newName();
    constants += cat("    ", name, " = ", op, "\n");
  }
  return {name, type};
}

Value Emitter::cast(const std::string &op, const Value &value,
                    const Type &type) {
  return define(type, cat("arith.", op, " ", value.name, mark(type), " : ",
                          typeText(value.type), " to ", typeText(type)));
}

Value Emitter::convertInteger(const Value &value, const Type &type) {
  const Type &from = value.type;
  if (from.isIndex() || type.isIndex()) {
    // Either opcode truncates, and plain MLIR names the result's sign then.
    bool isUnsigned =
        !from.isSigned() || (isPlain() && !type.isSigned() && type.width <= 64);
    return cast(isUnsigned ? "index_castui" : "index_cast", value, type);
  }
  if (type.width < from.width)
    return cast("trunci", value, type);
  if (type.width > from.width)
    return cast(from.isSigned() ? "extsi" : "extui", value, type);
  // The bits stay. In the frontends' manners an op has to carry the new sign.
  return isPlain() ? Value{value.name, type} : cast("bitcast", value, type);
}

Value Emitter::convertFixed(const Value &value, const Type &type) {
  auto family = [](const Type &of) {
    return of.isFixed() ? "fixed" : of.isFloat() ? "float" : "int";
  };
  return define(type,
                cat(dialect(cat(family(value.type), "_to_", family(type))), "(",
                    value.name, ")", mark(type), " : ", typeText(value.type),
                    " -> ", typeText(type)));
}

Value Emitter::convert(const Value &value, const Type &type) {
  const Type &from = value.type;
  if (from == type)
    return value;
  if (from.isIntegerOrIndex() && type.isIntegerOrIndex())
    return convertInteger(value, type);
  if (from.isIndex() || type.isIndex())
    return convert(convert(value, Type::sint(64)), type);
  if (from.isFixed() || type.isFixed())
    return convertFixed(value, type);
  if (from.isFloat() && type.isFloat())
    return cast(type.width > from.width ? "extf" : "truncf", value, type);
  if (type.isFloat())
    return cast(from.isSigned() ? "sitofp" : "uitofp", value, type);
  return cast(type.isSigned() ? "fptosi" : "fptoui", value, type);
}

Value Emitter::floorModulo(const Value &left, const Value &right) {
  Value quotient = arithmetic(Op::FloorDiv, left, right);
  return arithmetic(Op::Sub, left, arithmetic(Op::Mul, quotient, right));
}

Value Emitter::arithmetic(Op op, const Value &left, const Value &right) {
  const Type &type = left.type;
  const char *name = opcode(op, type);
  if (!name && op == Op::Mod && type.isIntegerOrIndex())
    return floorModulo(left, right);
  if (!name) {
    decline(cat("no op computes '", spelling(op), "' on ", toString(type)));
    return left;
  }
  std::string result = typeText(type);
  if (type.isFixed())
    return define(type, cat("\"", dialect(name), "\"(", left.name, ", ",
                            right.name, ") : (", result, ", ",
                            typeText(right.type), ") -> ", result));
  return define(type, cat("arith.", name, " ", left.name, ", ", right.name,
                          mark(type), " : ", result));
}

Value Emitter::compare(Op op, const Value &left, const Value &right) {
  const Type &type = left.type;
  std::string name = type.isFixed()   ? dialect("cmp_fixed")
                     : type.isFloat() ? "arith.cmpf"
                                      : "arith.cmpi";
  return define(Type::boolean(),
                cat(name, " ", opcode(op, type), ", ", left.name, ", ",
                    right.name, manner == Manner::HeteroCL ? mark(type) : "",
                    " : ", typeText(type)));
}

Value Emitter::choose(const Value &condition, const Value &ifTrue,
                      const Value &ifFalse) {
  return define(ifTrue.type,
                cat("arith.select ", condition.name, ", ", ifTrue.name, ", ",
                    ifFalse.name, mark(ifTrue.type), " : ",
                    typeText(ifTrue.type)));
}

Value Emitter::truth(const Value &value) {
  if (value.type.width == 1)
    return {value.name, Type::boolean()};
  return compare(Op::Ne, value, constant(value.type, 0));
}

} // namespace bittrue::ast
