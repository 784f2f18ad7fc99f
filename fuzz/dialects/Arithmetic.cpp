// Elementwise ops on scalars and on vectors, and arithmetic on indices.
#include "fuzz/dialects/Makers.h"

namespace bittrue::dialects {
namespace {

using llvm::StringRef;

Value binary(Writer &writer, StringRef name, const Value &left,
             const Value &right) {
  return writer.aside(left.type, "$0 $1, $2 : #r", {name, left, right});
}

Value withNumber(Writer &writer, StringRef name, const Value &left,
                 int64_t number) {
  return binary(writer, name, left, writer.constant(left.type, number));
}

/// Neither 0 nor -1. The type has three bits or more.
Value divisorFrom(Writer &writer, const Value &any) {
  if (writer.dice.chance(50))
    return writer.constant(any.type, writer.dice.oneOf({1, 2, 3, -2, -3, -4}));
  return withNumber(writer, "arith.ori",
                    withNumber(writer, "arith.andi", any, -2), 2);
}

Value amountFrom(Writer &writer, const Value &any) {
  // An index is shifted as if it might have 32 bits.
  int64_t width = any.type.isInteger() ? any.type.width() : 32;
  if (width < 3 || writer.dice.chance(50))
    return writer.constant(any.type, writer.dice.between(0, width - 1));
  return withNumber(writer, "arith.andi", any,
                    llvm::bit_floor<uint64_t>(width) - 1);
}

Value comparison(Writer &writer, const Value &left, const Value &right) {
  return writer.op(
      left.type.of("i1"),
      left.type.isFloat() ? "arith.cmpf $0, $1, $2 : #1"
                          : "arith.cmpi $0, $1, $2 : #1",
      {writer.favourite(left.type.isFloat()
                            ? "oeq ogt oge olt ole one ord ueq ugt uge ult une"
                            : "eq ne slt sle sgt sge ult ule ugt uge"),
       left, right});
}

template <Kind kind>
void addBinary(Writer &writer) {
  Value left = writer.operand(kind), right = writer.matching(left.type);
  if (writer.dice.chance(30))
    std::swap(left, right);
  combine(writer, left, right);
}

template <Kind kind>
void addUnary(Writer &writer) {
  Value value = writer.operand(
      kind, 1, [](const Type &type) { return type.element != "index"; });
  writer.op(value.type, "$0 $1 : #r",
            {writer.favourite(value.type.isFloat()
                                  ? "arith.negf math.absf math.ceil math.floor "
                                    "math.round math.roundeven math.trunc"
                                  : "math.absi math.ctlz math.cttz math.ctpop"),
             value});
}

template <Kind kind>
void addSelect(Writer &writer) {
  Value left = writer.operand(kind), right = writer.matching(left.type);
  Value truth = comparison(writer, left, right);
  if (writer.dice.chance(25))
    return;
  if (writer.dice.chance(50)) {
    left = writer.matching(left.type.of(writer.dice.among(writer.elements)));
    right = writer.matching(left.type);
  }
  writer.op(left.type, "arith.select $0, $1, $2 : #0, #r",
            {truth, left, right});
}

template <Kind kind>
void addExtended(Writer &writer) {
  Value left = writer.integers(kind), right = writer.matching(left.type);
  bool isSum = writer.dice.chance(30);
  Value low = writer.declare(left.type);
  Value high = writer.declare(isSum ? left.type.of("i1") : left.type);
  writer.line(isSum ? "$0, $1 = arith.addui_extended $2, $3 : #0, #1"
                    : "$0, $1 = arith.mul$4i_extended $2, $3 : #0",
              {low, high, left, right, writer.dice.oneOf({"s", "u"})});
  writer.offer(high);
  if (writer.dice.chance(60))
    writer.offer(low);
}

/// A float that the integer type holds once it is truncated: no NaN either.
Value fitFloat(Writer &writer, const Value &value, unsigned width,
               bool isSigned) {
  unsigned bits = std::min(width - 1, value.type.element == "f16" ? 15U : 62U);
  int64_t limit = int64_t{1} << bits;
  Value fitted = value;
  for (auto [test, end] :
       {std::pair("ogt", isSigned ? -limit : 0), std::pair("olt", limit)}) {
    Value truth =
        writer.aside(value.type.of("i1"), "arith.cmpf $0, $1, $2 : #1",
                     {test, fitted, writer.constant(value.type, end)});
    fitted = writer.aside(value.type, "arith.select $0, $1, $2 : #0, #r",
                          {truth, fitted, writer.constant(value.type, 0)});
  }
  return fitted;
}

Value convert(Writer &writer, Value value, const Type &to) {
  const Type &from = value.type;
  bool isSigned = writer.dice.chance(50), grows = to.width() > from.width();
  StringRef name;
  if (from.isFloat() && to.isFloat()) {
    name = to.width() == from.width() ? "" : grows ? "extf" : "truncf";
  } else if (from.isInteger() && to.isInteger()) {
    name = to == from ? "" : !grows ? "trunci" : isSigned ? "extsi" : "extui";
  } else if (from.isInteger() && to.isFloat()) {
    name = isSigned ? "sitofp" : "uitofp";
  } else if (from.isFloat() && to.isInteger()) {
    name = isSigned ? "fptosi" : "fptoui";
    value = fitFloat(writer, value, to.width(), isSigned);
  } else if (from.isInteger() || to.isInteger()) {
    name = isSigned ? "index_cast" : "index_castui";
  }
  return name.empty() ? value
                      : writer.op(to, "arith.$0 $1 : #1 to #r", {name, value});
}

template <Kind kind>
void addCasts(Writer &writer) {
  Value value = writer.operand(kind);
  for (int count = writer.dice.oneOf({1, 1, 2, 3}); count > 0; --count)
    value = convert(writer, value,
                    value.type.of(writer.dice.among(writer.elements)));
}

template <Kind kind>
constexpr Maker elementwiseMakers[] = {{addBinary<kind>, 8},
                                       {addUnary<kind>, 2},
                                       {addSelect<kind>, 3},
                                       {addExtended<kind>, 1},
                                       {addCasts<kind>, 4}};

const Type indexType{.element = "index"};

/// Small enough that no affine expression overflows.
Value smallIndex(Writer &writer) {
  return writer.index(writer.dice.oneOf({0, 0, -9}),
                      writer.dice.between(3, 40));
}

void addIndexOp(Writer &writer) {
  Value left = writer.matching(indexType), right = writer.matching(indexType);
  StringRef name = writer.favourite(
      "add sub mul and or xor maxs maxu mins minu divs divu rems remu ceildivs "
      "ceildivu floordivs shl shrs shru");
  if (name.contains("div") || name.starts_with("rem"))
    right = divisorFrom(writer, right);
  else if (name.starts_with("sh"))
    right = amountFrom(writer, right);
  Value made = writer.op(indexType, "index.$0 $1, $2", {name, left, right});
  if (writer.dice.chance(30))
    writer.op({.element = "i1"}, "index.cmp $0($1, $2)",
              {writer.favourite("eq ne slt sle sgt sge ult ule ugt uge"), made,
               writer.matching(indexType)});
}

std::string affineExpression(generator::Dice &dice, int depth) {
  if (depth == 0)
    return dice.oneOf({"d0", "d0", "d1", "s0", "3", "-4"});
  std::string left = "(" + affineExpression(dice, depth - 1) + ")";
  if (dice.chance(35))
    return left + dice.oneOf({" + (", " - ("}) +
           affineExpression(dice, dice.below(depth)) + ")";
  if (dice.chance(25))
    return left + " * " + dice.oneOf({"2", "3", "4", "-1", "-2", "6"});
  return left + dice.oneOf({" mod ", " floordiv ", " ceildiv "}) +
         dice.oneOf({"2", "2", "3", "4", "6", "8"});
}

void addAffine(Writer &writer) {
  // Only what the top of a function defines is sure to be a symbol.
  if (writer.depth() > 0)
    return addIndexOp(writer);
  StringRef name = writer.dice.oneOf({"apply", "apply", "min", "max"});
  std::string results = affineExpression(writer.dice, 3);
  if (name != "apply")
    results += ", " + affineExpression(writer.dice, 2);
  writer.op(indexType, "affine.$0 affine_map<(d0, d1)[s0] -> ($1)>($2, $3)[$4]",
            {name, results, smallIndex(writer), smallIndex(writer),
             smallIndex(writer)});
}

void addLinearization(Writer &writer) {
  Shape basis = writer.drawShape(2);
  Value flat = writer.op(
      indexType, "affine.linearize_index $0[$1] by ($2) : #r",
      {writer.dice.oneOf({"", "disjoint "}), writer.indices(basis), basis});
  basis = permuted(basis, writer.drawOrder(std::ssize(basis)));
  std::vector<Value> parts;
  while (parts.size() < basis.size())
    parts.push_back(writer.declare(indexType));
  writer.line("$0 = affine.delinearize_index $1 into ($2) : #0",
              {parts, flat, basis});
  for (const Value &part : parts)
    writer.offer(part);
}

} // namespace

Value combine(Writer &writer, const Value &left, const Value &right) {
  if (left.type.isFloat())
    return writer.op(left.type, "arith.$0 $1, $2 : #r",
                     {writer.favourite("addf subf mulf divf minimumf maximumf"),
                      left, right});
  StringRef name = writer.favourite(
      "addi addi subi subi muli muli andi ori xori minsi minui maxsi maxui "
      "shli shrsi shrui divsi divui remsi remui ceildivsi ceildivui "
      "floordivsi");
  Value second = right;
  bool divides = name.contains("div") || name.starts_with("rem");
  if (name.starts_with("sh"))
    second = amountFrom(writer, right);
  else if (divides && left.type.width() < 3)
    name = "subi";
  else if (divides)
    second = divisorFrom(writer, right);
  return writer.op(left.type, "arith.$0 $1, $2 : #r", {name, left, second});
}

llvm::ArrayRef<Maker> scalarMakers() { return elementwiseMakers<Kind::Scalar>; }
llvm::ArrayRef<Maker> laneMakers() { return elementwiseMakers<Kind::Vector>; }

llvm::ArrayRef<Maker> indexMakers() {
  static constexpr Maker makers[] = {
      {addIndexOp, 2}, {addAffine, 2}, {addLinearization, 1}};
  return makers;
}

} // namespace bittrue::dialects
