// The part of Tosa.h that works on ops. Each rule leaves today's form as it is,
// and whatever is malformed to MLIR's verifier.
#include "ir/upgrade/Tosa.h"

#include "ir/tosa/Values.h"
#include "ir/upgrade/TosaMaker.h"
#include "ir/upgrade/Upgrade.h"
#include "support/Limits.h"

#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace bittrue::upgrade {
namespace {

/// The sizes of a tensor; none if it has another rank.
ArrayRef<int64_t> sizesOf(Type type, int64_t rank) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor && tensor.getRank() == rank ? tensor.getShape()
                                            : ArrayRef<int64_t>();
}

/// The integers of a list. A splat of a few bytes can stand for any number of
/// them, so a long one is no list.
std::optional<Integers> listOf(Attribute list) {
  constexpr uint64_t longestSplat = 1 << 16;
  if (auto splat = dyn_cast_if_present<SplatElementsAttr>(list)) {
    uint64_t count = 1;
    for (uint64_t size : splat.getType().getShape())
      count = llvm::SaturatingMultiply(count, size);
    if (count > longestSplat)
      return std::nullopt;
  }
  return integersOf(list);
}

class OldOp {
public:
  /// `isInOldFile` says that some op of the file is plainly old.
  OldOp(Operation *op, StringRef name, bool isInOldFile)
      : op(op), name(name), maker(op), attributes(op->getAttrDictionary()),
        operands(op->getOperands()), type(op->getResult(0).getType()),
        isInOldFile(isInOldFile) {
    attributes.erase(disguiseKey);
  }

  void replace() {
    static const llvm::StringMap<void (OldOp::*)()> rules = {
        {"tosa.avg_pool2d", &OldOp::averagePool},
        {"tosa.clamp", &OldOp::clamp},
        {"tosa.conv2d", &OldOp::convolution},
        {"tosa.conv3d", &OldOp::convolution},
        {"tosa.depthwise_conv2d", &OldOp::convolution},
        {"tosa.fully_connected", &OldOp::fullyConnected},
        {"tosa.matmul", &OldOp::matmul},
        {"tosa.max_pool2d", &OldOp::maxPool},
        {"tosa.mul", &OldOp::mul},
        {"tosa.negate", &OldOp::negate},
        {"tosa.pad", &OldOp::pad},
        {"tosa.reluN", &OldOp::clamp},
        {"tosa.rescale", &OldOp::rescale},
        {"tosa.resize", &OldOp::resize},
        {"tosa.transpose", &OldOp::transpose},
        {"tosa.transpose_conv2d", &OldOp::transposeConvolution}};
    respellAttributes();
    if (auto rule = rules.lookup(name); rule && hasNumbers())
      (this->*rule)();
    if (operands.size() == 1)
      moveToShapes({"new_shape", "start", "size", "multiples"});

    std::string modern = modernOpName(name);
    OperationState state(op->getLoc(), modern, operands, type, attributes);
    if (modern != name)
      state.location = NameLoc::get(maker.getStringAttr(name), state.location);
    // Building the op would drop an attribute of the wrong kind in silence.
    if (failed(state.name.verifyInherentAttrs(attributes,
                                              [&] { return complain(); })))
      return;
    op->getResult(0).replaceAllUsesWith(
        finish(maker.OpBuilder::create(state)->getResult(0)));
    op->erase();
  }

private:
  InFlightDiagnostic complain() {
    return emitError(op->getLoc()) << "'" << name << "' op ";
  }

  bool hasNumbers() const {
    auto isNumeric = [](Type each) {
      return storageTypeOf(each).isIntOrFloat() || isa<tosa::shapeType>(each);
    };
    return !operands.empty() && isa<TensorType>(operands[0].getType()) &&
           isa<TensorType>(type) && isNumeric(type) &&
           llvm::all_of(op->getOperandTypes(), isNumeric);
  }
  Type storageOf(size_t operand) const {
    return storageTypeOf(operands[operand].getType());
  }

  /// Empty unless the attribute is a list of integers within 32 bits.
  Integers peek(StringRef key) const {
    Integers list = listOf(attributes.get(key)).value_or(Integers());
    return llvm::all_of(list, llvm::isInt<32>) ? list : Integers();
  }
  Integers take(StringRef key) {
    Integers list = peek(key);
    if (attributes.erase(key) && list.empty() && key != "new_shape")
      complain() << "needs integers of up to 32 bits for '" << key << "'";
    return list;
  }
  void setList(StringRef key, ArrayRef<int64_t> list) {
    attributes.set(key, maker.getDenseI64ArrayAttr(list));
  }

  template <class Attr>
  void respellMode(StringRef key) {
    using Mode = decltype(Attr().getValue());
    if (auto text = dyn_cast_if_present<StringAttr>(attributes.get(key)))
      if (std::optional<Mode> mode = tosa::symbolizeEnum<Mode>(text))
        attributes.set(key, Attr::get(op->getContext(), *mode));
  }

  void respellAttributes() {
    if (Attribute value =
            name.starts_with("tosa.const") && !attributes.get("values")
                ? attributes.erase("value")
                : nullptr)
      attributes.set("values", value);
    for (StringRef key : {"dilation", "kernel", "out_pad", "pad", "stride"})
      if (isa_and_present<ArrayAttr>(attributes.get(key)))
        setList(key, take(key));
    if (Integers axis = peek("axis"); axis.size() == 1)
      attributes.set("axis", maker.getI32IntegerAttr(axis[0]));
    if (auto twice =
            dyn_cast_if_present<BoolAttr>(attributes.erase("double_round"))) {
      // It once had no effect without scale32.
      bool counts = twice.getValue() &&
                    attributes.get("scale32") != maker.getBoolAttr(false);
      attributes.set(
          "rounding_mode",
          maker.getStringAttr(counts ? "DOUBLE_ROUND" : "SINGLE_ROUND"));
    }
    respellMode<tosa::RoundingModeAttr>("rounding_mode");
    respellMode<tosa::ResizeModeAttr>("mode");
    respellMode<tosa::NanPropagationModeAttr>("nan_mode");
  }

  void moveToShapes(ArrayRef<StringRef> keys) {
    for (StringRef key : keys)
      if (attributes.get(key))
        operands.push_back(maker.shape(take(key)));
  }

  /// A number that was an attribute, alone or in `quantization_info`; else 0.
  int64_t takeNumber(StringRef key) {
    if (Attribute info = attributes.erase("quantization_info")) {
      if (auto entries = dyn_cast<DictionaryAttr>(info))
        for (NamedAttribute entry : entries)
          attributes.set(entry.getName(), entry.getValue());
      else
        complain() << "has a 'quantization_info' without zero points";
    }
    Integers list = take(key);
    return list.empty() ? 0 : list.front();
  }
  void addZeroPoint(StringRef key, Type storage) {
    operands.push_back(maker.constant(storage, takeNumber(key)));
  }

  void addAccumulator(Type integer) {
    Type input = storageOf(0);
    if (!attributes.get("acc_type"))
      attributes.set(
          "acc_type",
          TypeAttr::get(input.isInteger() ? integer : maker.getF32Type()));
  }

  /// Windows once did not have to tile the input. Drops what none of them read.
  void trimToWindows(ArrayRef<int64_t> kernel) {
    size_t axes = kernel.size();
    Integers pad = peek("pad"), stride = peek("stride");
    Integers dilation = peek("dilation");
    dilation.resize(axes, 1);
    Integers sizes(sizesOf(operands[0].getType(), axes + 2));
    if (sizes.empty() || pad.size() != 2 * axes || stride.size() != axes)
      return;
    for (auto [axis, taps] : llvm::enumerate(kernel)) {
      int64_t size = sizes[axis + 1], &after = pad[2 * axis + 1];
      if (std::min({size, taps, stride[axis]}) < 1 || after < 0 ||
          std::max(size, taps) > limits::elements)
        continue;
      int64_t unread =
          (size + pad[2 * axis] + after - (taps - 1) * dilation[axis] - 1) %
          stride[axis];
      if (unread > after)
        operands[0] = maker.crop(operands[0], axis + 1, size - unread + after);
      after -= std::clamp<int64_t>(unread, 0, after);
    }
    setList("pad", pad);
  }

  void convolution() {
    if (operands.size() < 3)
      return;
    addAccumulator(maker.getIntegerType(storageOf(0).isInteger(16) ? 48 : 32));
    if (operands.size() > 3)
      return;
    int64_t axes = name == "tosa.conv3d" ? 3 : 2;
    ArrayRef<int64_t> weight = sizesOf(operands[1].getType(), axes + 2);
    if (!weight.empty())
      trimToWindows(weight.slice(name != "tosa.depthwise_conv2d", axes));
    addZeroPoint("input_zp", storageOf(0));
    addZeroPoint("weight_zp", storageOf(1));
  }

  void fullyConnected() {
    auto asImage = [](ArrayRef<int64_t> sizes) {
      return Integers{sizes[0], 1, 1, sizes[1]};
    };
    ArrayRef<int64_t> output = sizesOf(type, 2);
    if (operands.size() != 3 || output.empty() ||
        sizesOf(operands[0].getType(), 2).empty() ||
        sizesOf(operands[1].getType(), 2).empty()) {
      complain() << "needs a bias, and an input, a weight and a result of "
                    "rank 2";
      return;
    }
    for (Value &matrix : MutableArrayRef(operands).take_front(2))
      matrix = maker.reshape(matrix, asImage(sizesOf(matrix.getType(), 2)));
    type = cast<TensorType>(type).clone(asImage(output));
    setList("pad", {0, 0, 0, 0});
    setList("stride", {1, 1});
    setList("dilation", {1, 1});
    convolution();
    finish = [=, this](Value image) { return maker.reshape(image, output); };
  }

  /// `out_shape` once decided where the result ends.
  void transposeConvolution() {
    convolution();
    Integers outShape = take("out_shape");
    if (outShape.size() != 4 || operands.size() < 2)
      return;
    if (llvm::any_of(take("dilation"), [](int64_t n) { return n != 1; }))
      complain() << "has a dilation, which TOSA 1.0 does not have";
    Integers pad = peek("out_pad"), stride = peek("stride");
    // Two values were cut from the top and the left. Four are added.
    if (pad.size() == 2)
      pad = {-pad[0], 0, -pad[1], 0};
    ArrayRef<int64_t> input = sizesOf(operands[0].getType(), 4);
    ArrayRef<int64_t> weight = sizesOf(operands[1].getType(), 4);
    ArrayRef<int64_t> output = sizesOf(type, 4);
    if (pad.size() != 4 || stride.size() != 2 || input.empty() ||
        weight.empty() || output.empty())
      return;
    for (int axis : {0, 1}) {
      int64_t size = std::max(output[axis + 1], outShape[axis + 1]);
      auto [least, most] =
          std::minmax({input[axis + 1], weight[axis + 1], size});
      if (least > 0 && most <= limits::elements)
        pad[2 * axis + 1] = size - (input[axis + 1] - 1) * stride[axis] -
                            pad[2 * axis] - weight[axis + 1];
    }
    setList("out_pad", pad);
  }

  void averagePool() {
    addAccumulator(maker.getI32Type());
    if (operands.size() != 1)
      return;
    trimToWindows(peek("kernel"));
    addZeroPoint("input_zp", storageOf(0));
    Type output = storageTypeOf(type);
    // An i32 result, the rule of 2021, can have no zero point today. Adding it
    // afterwards is the same, since the average cannot come near saturating.
    if (int64_t zp = takeNumber("output_zp"); zp && output.isInteger(32))
      finish = [=, this](Value average) {
        Value addend = maker.constant(getElementTypeOrSelf(type), zp);
        return tosa::AddOp::create(maker, type, average,
                                   maker.reshape(addend, {1, 1, 1, 1}));
      };
    else
      attributes.set("output_zp", maker.getI64IntegerAttr(zp));
    addZeroPoint("output_zp", output);
  }

  void maxPool() {
    if (isInOldFile)
      trimToWindows(peek("kernel"));
  }

  void matmul() {
    if (operands.size() != 2)
      return;
    addZeroPoint("a_zp", storageOf(0));
    addZeroPoint("b_zp", storageOf(1));
  }

  void negate() {
    if (operands.size() != 1)
      return;
    addZeroPoint(attributes.get("input1_zp") ? "input1_zp" : "input_zp",
                 storageOf(0));
    addZeroPoint("output_zp", storageTypeOf(type));
  }

  void mul() {
    if (operands.size() == 2)
      operands.push_back(
          maker.constant(maker.getI8Type(), takeNumber("shift")));
  }

  /// There were bounds for both kinds of number, which could exceed the type.
  void clamp() {
    Type element = storageOf(0);
    for (std::string bound : {"min", "max"}) {
      auto integer =
          dyn_cast_if_present<IntegerAttr>(attributes.erase(bound + "_int"));
      auto real =
          dyn_cast_if_present<FloatAttr>(attributes.erase(bound + "_fp"));
      if (name == "tosa.reluN" && bound == "min") {
        attributes.set("min_val", maker.getZeroAttr(element));
      } else if (real && !element.isInteger()) {
        attributes.set(bound + "_val",
                       maker.getFloatAttr(element, real.getValueAsDouble()));
      } else if (integer && element.isInteger()) {
        APInt value = integer.getValue().sextOrTrunc(limits::width + 1);
        unsigned width =
            std::min(element.getIntOrFloatBitWidth(), limits::width);
        attributes.set(
            bound + "_val",
            maker.getIntegerAttr(
                element, !element.isUnsignedInteger() ? value.truncSSat(width)
                         : value.isNegative() ? APInt(width, 0)
                                              : value.truncUSat(width)));
      }
    }
  }

  /// The integers of the second operand, which today are known statically.
  std::optional<Integers> constantOperand(StringRef what) {
    Operation *source = operands[1].getDefiningOp();
    std::optional<Integers> list;
    if (source && source->hasTrait<OpTrait::ConstantLike>())
      list =
          listOf(source->getAttr(isTosaOrQuant(source) ? "values" : "value"));
    if (!list)
      complain() << "must have a constant for its " << what;
    return list;
  }

  void pad() {
    if (operands.size() < 2)
      return;
    if (isa<TensorType>(operands[1].getType()))
      if (std::optional<Integers> padding = constantOperand("padding"))
        operands[1] = maker.shape(*padding);
    if (operands.size() == 2) {
      addZeroPoint("input_zp", getElementTypeOrSelf(operands[0]));
    } else if (auto fill = dyn_cast<RankedTensorType>(operands[2].getType());
               fill && fill.getRank() == 0) {
      takeNumber("input_zp");
      operands[2] = maker.reshape(operands[2], {1});
    }
  }

  void transpose() {
    if (operands.size() != 2)
      return;
    if (std::optional<Integers> perms = constantOperand("permutation"))
      attributes.set("perms", maker.getDenseI32ArrayAttr(
                                  llvm::to_vector_of<int32_t>(*perms)));
    operands.pop_back();
  }

  void rescale() {
    Type input = storageOf(0), output = storageTypeOf(type);
    for (auto [key, side] : {std::pair("input_unsigned", input),
                             std::pair("output_unsigned", output)})
      if (!attributes.get(key))
        attributes.set(key, maker.getBoolAttr(side.isUnsignedInteger()));
    if (operands.size() == 1 && attributes.get("multiplier")) {
      bool isShort = attributes.get("scale32") == maker.getBoolAttr(false);
      operands.push_back(maker.constant(maker.getIntegerType(isShort ? 16 : 32),
                                        take("multiplier")));
      operands.push_back(maker.constant(maker.getI8Type(), take("shift")));
    }
    if (operands.size() != 3)
      return;
    addZeroPoint("input_zp", input);
    addZeroPoint("output_zp", output);
  }

  /// The scale and the offset, as `resize` has them today, of a step and a
  /// start in pixels. None if no numerator that TOSA allows gives them.
  static std::optional<std::array<int64_t, 3>> asFraction(float step,
                                                          float start) {
    for (int64_t unit = 1; unit <= 2048; ++unit) {
      auto parts = [&](float pixels) {
        return std::llround(double{pixels} * static_cast<double>(unit));
      };
      auto isExact = [&](float pixels) {
        return std::abs(pixels) < 16384 &&
               static_cast<float>(static_cast<double>(parts(pixels)) /
                                  static_cast<double>(unit)) == pixels;
      };
      if (isExact(step) && isExact(start))
        return {{unit, parts(step), parts(start)}};
    }
    return std::nullopt;
  }

  /// The first form stepped by `stride / 2^shift`, or by `stride_fp`.
  void resizeBySteps() {
    Integers size = take("output_size"), stride = take("stride");
    Integers offset = take("offset"), scale, border;
    int64_t shift = takeNumber("shift");
    auto steps = dyn_cast_if_present<ArrayAttr>(attributes.erase("stride_fp"));
    auto starts = dyn_cast_if_present<ArrayAttr>(attributes.erase("offset_fp"));
    ArrayRef<int64_t> input = sizesOf(operands[0].getType(), 4);
    auto realAt = [](ArrayAttr list, size_t index) -> float {
      auto real = list && index < list.size() ? dyn_cast<FloatAttr>(list[index])
                                              : nullptr;
      return real ? static_cast<float>(real.getValueAsDouble()) : NAN;
    };
    for (size_t axis = 0; axis < 2; ++axis) {
      std::optional<std::array<int64_t, 3>> fraction;
      if (size.size() == 2 && stride.size() == 2 && offset.size() == 2 &&
          !input.empty() && llvm::isUInt<14>(input[axis + 1]) &&
          llvm::isUInt<4>(shift))
        fraction =
            shift ? std::array{int64_t{1} << shift, stride[axis], offset[axis]}
                  : asFraction(realAt(steps, axis), realAt(starts, axis));
      if (!fraction) {
        complain() << "has sizes and steps that TOSA 1.0 cannot express";
        return;
      }
      auto [unit, step, start] = *fraction;
      scale.append({unit, step});
      offset[axis] = start;
      border.push_back((size[axis] - 1) * step - (input[axis + 1] - 1) * unit +
                       start);
    }
    operands.append(
        {maker.shape(scale), maker.shape(offset), maker.shape(border)});
  }

  void resize() {
    if (operands.size() == 1 && attributes.get("output_size"))
      resizeBySteps();
    if (operands.size() == 1)
      moveToShapes({"scale", "offset", "border"});
  }

  Operation *op;
  StringRef name;
  TosaMaker maker;
  NamedAttrList attributes;
  SmallVector<Value> operands;
  Type type;
  bool isInOldFile;
  /// From the new op's result to the value that stands for the old one's.
  std::function<Value(Value)> finish = std::identity();
};

/// An operand of a lower rank once got leading axes of size 1.
void equalizeRanks(Operation *op) {
  auto result = dyn_cast<RankedTensorType>(op->getResult(0).getType());
  MutableArrayRef<OpOperand> operands = op->getOpOperands();
  for (OpOperand &operand : operands.take_front(isa<tosa::MulOp>(op) ? 2 : 3)) {
    auto type = dyn_cast<RankedTensorType>(operand.get().getType());
    if (!result || !type || type.getRank() >= result.getRank())
      continue;
    Integers sizes(result.getRank() - type.getRank(), 1);
    llvm::append_range(sizes, type.getShape());
    operand.set(TosaMaker(op).reshape(operand.get(), sizes));
  }
}

bool isPlainlyOld(Operation *op) {
  return llvm::any_of(op->getAttrs(), [](NamedAttribute attribute) {
    return (attribute.getName() == "kernel" &&
            isa<ArrayAttr>(attribute.getValue())) ||
           llvm::is_contained<StringRef>({"value", "quantization_info",
                                          "new_shape", "double_round",
                                          "min_int"},
                                         attribute.getName());
  });
}

} // namespace

void upgradeTosaOps(Operation *root) {
  SmallVector<Operation *> disguised;
  root->walk([&](UnrealizedConversionCastOp op) {
    if (op->hasAttrOfType<StringAttr>(disguiseKey))
      disguised.push_back(op);
  });
  if (!disguised.empty())
    root->getContext()->loadDialect<tosa::TosaDialect>();
  bool isOldFile = llvm::any_of(disguised, isPlainlyOld);
  for (Operation *op : disguised) {
    StringRef name = op->getAttrOfType<StringAttr>(disguiseKey);
    if (op->getNumResults() == 1)
      OldOp(op, name, isOldFile).replace();
    else
      emitError(op->getLoc()) << "'" << name << "' op requires one result";
  }
  if (root->getContext()->getLoadedDialect<tosa::TosaDialect>())
    root->walk([](Operation *op) {
      if (op->getNumOperands() > 1 && op->getNumResults() == 1 &&
          (isa<tosa::MulOp>(op) ||
           (op->hasTrait<OpTrait::tosa::TosaElementwiseOperator>() &&
            !isa<tosa::NegateOp>(op))))
        equalizeRanks(op);
    });
}

} // namespace bittrue::upgrade
