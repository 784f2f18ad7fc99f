#include "ir/tosa/Values.h"

#include "mlir/Dialect/Quant/IR/Quant.h"
#include "mlir/Dialect/Quant/IR/QuantTypes.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace bittrue {

bool isTosaOrQuant(Operation *op) {
  return isa_and_present<tosa::TosaDialect, quant::QuantDialect>(
      op->getDialect());
}

bool usesTosaOrQuant(ModuleOp module) {
  MLIRContext *context = module.getContext();
  // The dialect of TOSA loads that of `quant`.
  if (!context->getLoadedDialect<quant::QuantDialect>())
    return false;
  auto isQuantized = [](Type type) {
    return isa<quant::QuantizedType>(getElementTypeOrSelf(type));
  };
  auto visit = [&](Operation *op) {
    bool uses =
        isTosaOrQuant(op) || llvm::any_of(op->getResultTypes(), isQuantized) ||
        (op->getNumRegions() && !op->getRegion(0).empty() &&
         llvm::any_of(op->getRegion(0).getArgumentTypes(), isQuantized));
    return uses ? WalkResult::interrupt() : WalkResult::advance();
  };
  return module.walk(visit).wasInterrupted();
}

std::optional<Quantization> quantizationOf(Type type) {
  type = getElementTypeOrSelf(type);
  if (auto whole = dyn_cast<quant::UniformQuantizedType>(type))
    return Quantization{.scales = {whole.getScale()},
                        .zeroPoints = {whole.getZeroPoint()},
                        .lowest = whole.getStorageTypeMin(),
                        .highest = whole.getStorageTypeMax()};
  if (auto perAxis = dyn_cast<quant::UniformQuantizedPerAxisType>(type))
    return Quantization{perAxis.getScales(), perAxis.getZeroPoints(),
                        perAxis.getQuantizedDimension(),
                        perAxis.getStorageTypeMin(),
                        perAxis.getStorageTypeMax()};
  return std::nullopt;
}

Type storageTypeOf(Type type) {
  type = getElementTypeOrSelf(type);
  auto quantized = dyn_cast<quant::QuantizedType>(type);
  if (!quantized)
    return type;
  return IntegerType::get(
      type.getContext(), quantized.getStorageTypeIntegralWidth(),
      quantized.isSigned() ? IntegerType::Signless : IntegerType::Unsigned);
}

std::optional<SmallVector<int64_t>> integersOf(Attribute list) {
  using Integers = std::optional<SmallVector<int64_t>>;
  auto collect = [](auto &&values) -> Integers {
    SmallVector<int64_t> integers;
    for (std::optional<APInt> value : values) {
      if (!value || !value->isSignedIntN(64))
        return std::nullopt;
      integers.push_back(value->getSExtValue());
    }
    return integers;
  };
  auto valueOf = [](Attribute item) {
    auto integer = dyn_cast<IntegerAttr>(item);
    return integer ? std::optional(integer.getValue()) : std::nullopt;
  };
  if (!list)
    return std::nullopt;
  return TypeSwitch<Attribute, Integers>(list)
      .Case<DenseI8ArrayAttr, DenseI16ArrayAttr, DenseI32ArrayAttr,
            DenseI64ArrayAttr>([](auto array) {
        return llvm::to_vector_of<int64_t>(array.asArrayRef());
      })
      .Case([&](DenseIntElementsAttr dense) { return collect(dense); })
      .Case([&](ArrayAttr array) {
        return collect(llvm::map_range(array, valueOf));
      })
      .Case([&](IntegerAttr one) { return collect(std::array{valueOf(one)}); })
      .Default([](Attribute) { return std::nullopt; });
}

std::optional<SmallVector<int64_t>> integersOf(Value constant) {
  Operation *op = constant.getDefiningOp();
  if (!op || !op->hasTrait<OpTrait::ConstantLike>())
    return std::nullopt;
  return integersOf(op->getAttr(isTosaOrQuant(op) ? "values" : "value"));
}

} // namespace bittrue
