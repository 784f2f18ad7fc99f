#include "ir/lint/TosaChecks.h"

#include "ir/tosa/Values.h"

#include "mlir/Dialect/Tosa/IR/TosaOps.h"

using namespace mlir;

namespace bittrue {
namespace {

using Severity = Finding::Severity;
using Widths = std::initializer_list<unsigned>;

/// The width of the integers in a tensor; 0 if it holds something else.
unsigned widthOf(Type type) {
  auto integer = dyn_cast<IntegerType>(storageTypeOf(type));
  return integer ? integer.getWidth() : 0;
}
unsigned widthOf(Value value) { return widthOf(value.getType()); }

/// `i8, i16 or i32`.
std::string anyOf(ArrayRef<unsigned> widths) {
  std::string text;
  for (auto [index, width] : llvm::enumerate(widths))
    text += (index == 0                   ? "i"
             : index + 1 == widths.size() ? " or i"
                                          : ", i") +
            std::to_string(width);
  return text;
}

class TypeChecker {
public:
  TypeChecker(Linter &linter, Operation *op)
      : linter(linter), op(op), input(widthOf(op->getOperand(0))) {}

  void check() {
    using namespace tosa;
    checkStrayZeroPoints();
    TypeSwitch<Operation *>(op)
        .Case<Conv2DOp, Conv3DOp, DepthwiseConv2DOp, TransposeConv2DOp>(
            [&](auto conv) { convolution(conv.getAccType()); })
        .Case([&](MatMulOp) { matmul(); })
        .Case([&](AvgPool2dOp pool) { averagePool(pool); })
        .Case([&](RescaleOp typed) { rescale(typed); })
        .Case([&](ResizeOp typed) { resize(typed); })
        .Case([&](TableOp) { table(); })
        .Case([&](MulOp) {
          if (expectInput({8, 16, 32}))
            expectResult({32});
        })
        .Case([&](ArgMaxOp) {
          if (preferInput({8, 16}))
            expectResult({32});
        })
        .Case<ClampOp, MaxPool2dOp>([&](auto) { preferInput({8, 16}); })
        .Case<AddOp, SubOp, IntDivOp, MaximumOp, MinimumOp, AbsOp, ClzOp,
              EqualOp, GreaterOp, GreaterEqualOp, ReduceSumOp>(
            [&](auto) { preferInput({32}); })
        .Case<NegateOp, ArithmeticRightShiftOp, LogicalLeftShiftOp,
              LogicalRightShiftOp, BitwiseAndOp, BitwiseOrOp, BitwiseXorOp,
              BitwiseNotOp, ReduceMaxOp, ReduceMinOp>(
            [&](auto) { preferInput({8, 16, 32}); });
  }

private:
  void report(StringRef rule, Severity severity, const Twine &text,
              const Twine &fix) {
    linter.found.push_back({{.kind = Finding::Kind::Type,
                             .severity = severity,
                             .rule = rule.str(),
                             .message = (userOpName(op) + " " + text).str(),
                             .location = locate(op),
                             .fix = fix.str()}});
  }

  /// `part` names what has the type; `reason` is why it needs one of `widths`.
  bool expect(StringRef part, Type type, ArrayRef<unsigned> widths,
              const Twine &reason, Severity severity = Severity::Error) {
    if (llvm::is_contained(widths, widthOf(type)))
      return true;
    std::string rule = ("tosa-" + part + "-type").str();
    llvm::replace(rule, ' ', '-');
    report(rule, severity,
           llvm::formatv("has the {0} type {1}, but TOSA 1.0 has {2}{3}", part,
                         storageTypeOf(type), anyOf(widths), reason.str()),
           "make the " + part + " " + anyOf(widths));
    return false;
  }
  bool expectByInput(StringRef part, Type type, ArrayRef<unsigned> widths) {
    return expect(part, type, widths, " for an i" + Twine(input) + " input");
  }
  bool expectResult(ArrayRef<unsigned> widths) {
    return expectByInput("result", op->getResult(0).getType(), widths);
  }
  bool expectInput(Widths widths) {
    return expect("input", op->getOperand(0).getType(), widths, "");
  }
  /// For an op whose meaning at other widths is plain, if not portable.
  bool preferInput(Widths widths) {
    return expect("input", op->getOperand(0).getType(), widths, "",
                  Severity::Warning);
  }
  void expectZeroPoint(unsigned operand, StringRef side, Value values) {
    expect((side + " zero point").str(), op->getOperand(operand).getType(),
           widthOf(values), ", the type of the " + side);
  }

  /// A builder that still sets the attributes has its zero points ignored.
  void checkStrayZeroPoints() {
    NamedAttrList strays(op->getDiscardableAttrDictionary());
    if (auto info = op->getAttrOfType<DictionaryAttr>("quantization_info"))
      strays.append(info.getValue());
    bool isRescale = isa<tosa::RescaleOp>(op);
    for (NamedAttribute stray : strays) {
      StringRef name = stray.getName();
      auto value = dyn_cast<IntegerAttr>(stray.getValue());
      // The two zero points are the last operands of all ops that have any.
      bool isFirst = name.starts_with("input") || name == "a_zp";
      if (!name.ends_with("_zp") || !value || op->getNumOperands() < 3 ||
          isa<tosa::PadOp>(op))
        continue;
      Value operand = op->getOperands().take_back(2)[isFirst ? 0 : 1];
      auto actual = integersOf(operand);
      unsigned width = isRescale ? widthOf(operand) : 64;
      if (!actual || actual->empty() ||
          value.getValue().sextOrTrunc(width) ==
              APInt(64, actual->front()).trunc(width))
        continue;
      report("tosa-zero-point-attribute", Severity::Error,
             llvm::formatv("ignores its attribute {0} = {1}: the zero point is "
                           "an operand, and that is {2}",
                           name, toString(value.getValue(), 10, true),
                           actual->front()),
             "pass the zero point as the operand, and drop the attribute");
    }
  }

  void convolution(Type accumulator) {
    if (!expectInput({8, 16}))
      return;
    Value weight = op->getOperand(1);
    unsigned sum = input == 8 ? 32 : 48;
    if (input == 8)
      expectByInput("weight", weight.getType(), {4, 8});
    else
      expectByInput("weight", weight.getType(), 8);
    expectResult(sum);
    expectByInput("accumulator", accumulator, sum);
    expectByInput("bias", op->getOperand(2).getType(), sum);
    expectZeroPoint(3, "input", op->getOperand(0));
    expectZeroPoint(4, "weight", weight);
  }

  void matmul() {
    if (!expectInput({8, 16}))
      return;
    expectByInput("second input", op->getOperand(1).getType(), input);
    expectResult(input == 8 ? 32 : 48);
    expectZeroPoint(2, "first input", op->getOperand(0));
    expectZeroPoint(3, "second input", op->getOperand(1));
  }

  void averagePool(tosa::AvgPool2dOp pool) {
    if (!expectInput({8, 16}))
      return;
    if (widthOf(pool.getOutput()) == 32)
      report("tosa-old-average-type", Severity::Warning,
             "has the result type i32, which was the rule in 2021; TOSA 1.0 "
             "has i" +
                 Twine(input) + ", the type of the input",
             "make the result i" + Twine(input) +
                 "; it then saturates to that type");
    else
      expectResult(input);
    expectByInput("accumulator", pool.getAccType(), 32);
    expectZeroPoint(1, "input", pool.getInput());
    expectZeroPoint(2, "result", pool.getOutput());
  }

  void rescale(tosa::RescaleOp op) {
    expectInput({8, 16, 32, 48});
    expect("result", op.getType(), {8, 16, 32}, "");
    expect("multiplier", op.getMultiplier().getType(),
           op.getScale32() ? 32 : 16,
           op.getScale32() ? " with scale32" : " without scale32");
    expectZeroPoint(3, "input", op.getInput());
    expectZeroPoint(4, "result", op.getOutput());
    if (input == 48 && op.getScale32())
      report("tosa-multiplier-type", Severity::Error,
             "has scale32, but TOSA 1.0 has an i16 multiplier for an i48 input",
             "set scale32 = false, and make the multiplier i16");
    for (auto [side, value, flag] :
         {std::tuple("input", Value(op.getInput()), op.getInputUnsigned()),
          std::tuple("output", Value(op.getOutput()), op.getOutputUnsigned())})
      if (storageTypeOf(value.getType()).isUnsignedInteger() && !flag)
        report("tosa-unsigned-flag", Severity::Warning,
               llvm::formatv("reads its {0} as signed, though the type is "
                             "unsigned",
                             side),
               llvm::formatv("set {0}_unsigned = true", side));
  }

  void resize(tosa::ResizeOp op) {
    if (!expectInput({8, 16}))
      return;
    bool isBilinear = op.getMode() == tosa::ResizeMode::BILINEAR;
    unsigned wide = input == 8 ? 32 : 48;
    expect("result", op.getType(), isBilinear ? wide : input,
           llvm::formatv(" for an i{0} input in the mode {1}", input,
                         stringifyEnum(op.getMode())));
  }

  void table() {
    if (!expectInput({8, 16}))
      return;
    expectByInput("table", op->getOperand(1).getType(), input);
    expectResult(input == 8 ? 8 : 32);
  }

  Linter &linter;
  Operation *op;
  /// The width of the first operand.
  unsigned input;
};

} // namespace

void checkTosaTypes(Linter &linter, Operation *op) {
  // Every value that matters is an operand of something.
  for (Type type : op->getOperandTypes())
    if (auto tensor = dyn_cast<RankedTensorType>(type))
      if (std::optional<Quantization> parameters = quantizationOf(type);
          parameters && parameters->axis &&
          *parameters->axis < tensor.getRank() &&
          !tensor.isDynamicDim(*parameters->axis) &&
          tensor.getDimSize(*parameters->axis) !=
              std::ssize(parameters->scales))
        linter.found.push_back(
            {{.kind = Finding::Kind::Type,
              .rule = "quant-scale-count",
              .message = llvm::formatv(
                  "an operand of {0} has {1} scales for an axis of size {2}",
                  userOpName(op), parameters->scales.size(),
                  tensor.getDimSize(*parameters->axis)),
              .location = locate(op)}});
  if (isTosaOrQuant(op) && op->getNumOperands() && widthOf(op->getOperand(0)))
    TypeChecker(linter, op).check();
}

} // namespace bittrue
