#include "check/inputs/Thresholds.h"

#include "check/inputs/OpInverse.h"
#include "ir/Signedness.h"
#include "ir/Types.h"
#include "ir/analysis/ValueFlow.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/IntegerSet.h"
#include "mlir/IR/TypeUtilities.h"

#include <deque>
#include <set>

using namespace mlir;

namespace bittrue {
namespace {

/// These keep the time linear in the size of the program.
constexpr size_t mostNumbers = 4096, mostVisits = 256, mostDepth = 24;

Numbers numbersIn(Attribute attribute) {
  Numbers numbers;
  if (auto integer = dyn_cast_if_present<IntegerAttr>(attribute)) {
    numbers.push_back(
        toBigInt(integer.getValue(), !integer.getType().isUnsignedInteger()));
  } else if (auto real = dyn_cast_if_present<FloatAttr>(attribute)) {
    if (auto number = Dyadic::of(real.getValueAsDouble()))
      numbers.push_back(*number);
  } else if (auto list = dyn_cast_if_present<DenseI64ArrayAttr>(attribute)) {
    for (int64_t number : list.asArrayRef())
      numbers.emplace_back(number);
  } else if (auto dense =
                 dyn_cast_if_present<DenseIntOrFPElementsAttr>(attribute)) {
    size_t count = dense.isSplat() ? 1 : mostNumbers;
    if (dense.getElementType().isIntOrIndexOrFloat())
      for (Attribute item : dense.getValues<Attribute>()) {
        if (count-- == 0)
          break;
        llvm::append_range(numbers, numbersIn(item));
      }
  }
  return numbers;
}

/// The operands whose numbers go into the result: no conditions, no indices.
SmallVector<Value> dataOperands(Operation *op) {
  if (roleOf(op) == OpRole::Cast || roleOf(op) == OpRole::Floor)
    return {op->getOperands().take_front()};
  Type result = getElementTypeOrSelf(op->getResult(0));
  return llvm::filter_to_vector(op->getOperands(), [&](Value operand) {
    Type type = getElementTypeOrSelf(operand);
    return type == result || (!type.isInteger(1) && !type.isIndex() &&
                              type.getDialect().getNamespace() != "tosa");
  });
}

/// The cell that a load reads, if its indices are constants.
std::optional<size_t> constantCell(Operation *load, Value buffer) {
  auto type = cast<MemRefType>(buffer.getType());
  std::optional<SmallVector<int64_t>> indices;
  if (auto affine = dyn_cast<affine::AffineLoadOp>(load)) {
    if (affine.getMap().isConstant())
      indices = affine.getMap().getConstantResults();
  } else {
    indices = getConstantIntValues(
        getAsOpFoldResult(load->getOperands().drop_front()));
  }
  if (!indices || !type.hasStaticShape())
    return std::nullopt;
  size_t cell = 0;
  for (auto [size, index] : llvm::zip(type.getShape(), *indices))
    cell = cell * size + index;
  return cell;
}

class ThresholdFinder {
public:
  ThresholdFinder(ModuleOp module, StringRef top, Thresholds &thresholds)
      : flow(module), top(module.lookupSymbol<func::FuncOp>(top)),
        thresholds(thresholds) {}

  void visit(Operation *op) {
    if (auto set = op->getAttrOfType<IntegerSetAttr>("condition"))
      for (AffineExpr constraint : set.getValue().getConstraints())
        constraint.walk([&](AffineExpr part) {
          if (auto constant = dyn_cast<AffineConstantExpr>(part))
            for (Value operand : op->getOperands())
              seek(operand,
                   {Dyadic(constant.getValue()), -Dyadic(constant.getValue())});
        });
    if (op->getNumOperands() == 0)
      return;
    if (roleOf(op) >= OpRole::Compare && roleOf(op) <= OpRole::Maximum)
      return compare(op);
    // The sign of a difference is a comparison too.
    if (roleOf(op) == OpRole::ShiftRight && op->getNumOperands() == 2)
      if (auto type = elementTypeOf(op->getOperand(0).getType());
          type && constantsOf(op->getOperand(1)).numbers ==
                      Numbers{Dyadic(type->width - 1)})
        seek(op->getOperand(0), {Dyadic()});
  }

private:
  void compare(Operation *op) {
    // Zero stands for the other side where that is not constant.
    Numbers given = {Dyadic()};
    for (StringRef name : {"min_val", "max_val", "cases", "case_values"})
      llvm::append_range(given, numbersIn(op->getAttr(name)));
    ValueRange operands = op->getOperands();
    if (op->getNumSuccessors())
      operands = operands.take_front();
    for (Value operand : operands) {
      if (constantsOf(operand).isConstant)
        continue;
      thresholds.comparesFloats |=
          isa<FloatType>(getElementTypeOrSelf(operand));
      Numbers numbers = given;
      for (Value other : operands)
        if (other != operand)
          llvm::append_range(numbers, constantsOf(other).numbers);
      for (const Dyadic &number : numbers)
        add({number});
      seek(operand, std::move(numbers));
    }
  }

  void add(const Landmark &landmark) {
    if (known.insert(landmark).second)
      thresholds.landmarks.push_back(landmark);
  }

  /// The constants that `value` may be.
  const KnownNumbers &constantsOf(Value value, size_t depth = 0) {
    static const KnownNumbers unknown;
    value = rootBuffer(value);
    if (auto found = constants.find(value); found != constants.end())
      return *found->second;
    if (depth == mostDepth)
      return unknown;
    // A value that depends on itself sees this.
    KnownNumbers &entry =
        *(constants[value] = std::make_unique<KnownNumbers>());
    return entry = evaluate(value, depth + 1);
  }

  KnownNumbers evaluate(Value value, size_t depth) {
    Operation *op = value.getDefiningOp();
    if (op && op->hasTrait<OpTrait::ConstantLike>())
      return {
          numbersIn(op->getAttr(op->hasAttr("values") ? "values" : "value")),
          true};
    if (Attribute initial = flow.initialValueOf(value)) {
      KnownNumbers table{numbersIn(initial), true};
      if (auto type = elementTypeOf(value.getType()))
        for (Dyadic &number : table.numbers)
          number = number.scaled(-type->fraction);
      return table;
    }
    auto of = [&](Value operand) -> const KnownNumbers & {
      return constantsOf(operand, depth);
    };
    SmallVector<Value> parts(flow.sourcesOf(value).take_front(mostNumbers));
    if (parts.empty() && op) {
      if (std::optional<KnownNumbers> folded = foldOp(op, of))
        return *folded;
      parts = dataOperands(op);
      if (parts.size() > 1 && roleOf(op) != OpRole::Choice)
        return {};
    }
    KnownNumbers all{{}, !parts.empty() && !argumentOf(value)};
    for (Value part : parts) {
      all.isConstant &= of(part).isConstant;
      for (const Dyadic &number : of(part).numbers)
        if (all.numbers.size() < mostNumbers &&
            !llvm::is_contained(ArrayRef(all.numbers).take_front(8), number))
          all.numbers.push_back(number);
    }
    return all;
  }

  std::optional<unsigned> argumentOf(Value value) {
    auto argument = dyn_cast<BlockArgument>(value);
    return top && argument && argument.getOwner() == &top.front()
               ? std::optional(argument.getArgNumber())
               : std::nullopt;
  }

  /// Walks back from `start` to the arguments, undoing each op on the way.
  void seek(Value start, Numbers wanted) {
    struct Wish {
      Value value;
      std::shared_ptr<const Numbers> numbers;
      std::optional<size_t> cell = {};
    };
    std::deque<Wish> pending;
    llvm::DenseSet<Value> seen;
    auto push = [&](Wish wish) {
      wish.value = rootBuffer(wish.value);
      if (argumentOf(wish.value) ||
          (seen.size() < mostVisits && !constantsOf(wish.value).isConstant &&
           !seen.contains(wish.value)))
        pending.push_back(wish);
      seen.insert(wish.value);
    };
    push({start, std::make_shared<Numbers>(std::move(wanted))});
    for (size_t visits = 0; !pending.empty() && visits < 2 * mostVisits;
         ++visits, pending.pop_front()) {
      auto [value, numbers, cell] = pending.front();
      Operation *op = value.getDefiningOp();
      ArrayRef<Value> sources = flow.sourcesOf(value);
      // Where the trail ends, the numbers may be for any argument.
      if (argumentOf(value) ||
          (sources.empty() && (!op || dataOperands(op).empty())))
        for (const Dyadic &number : *numbers)
          add({number, argumentOf(value), cell});
      Value buffer = op ? accessedBuffer(op) : Value();
      for (Value source : sources.take_front(mostVisits))
        push({source, numbers,
              buffer && argumentOf(buffer) ? constantCell(op, buffer)
                                           : std::nullopt});
      if (!op || !sources.empty())
        continue;
      for (Value operand : dataOperands(op)) {
        std::optional<Numbers> before =
            undoOp(op, operand, *numbers,
                   [&](Value other) -> auto & { return constantsOf(other); });
        push({operand, before ? std::make_shared<Numbers>(std::move(*before))
                              : numbers});
      }
    }
  }

  ValueFlow flow;
  func::FuncOp top;
  Thresholds &thresholds;
  std::set<Landmark> known;
  llvm::DenseMap<Value, std::unique_ptr<KnownNumbers>> constants;
};

} // namespace

void findThresholds(const Module &module, StringRef top,
                    Thresholds &thresholds) {
  ThresholdFinder finder(module.op(), top, thresholds);
  module.op().walk([&](Operation *op) { finder.visit(op); });
}

} // namespace bittrue
