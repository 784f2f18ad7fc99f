#include "ir/analysis/Latitude.h"

#include "ir/FastMath.h"
#include "ir/OpTable.h"
#include "ir/Types.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Quant/IR/Quant.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace bittrue {

static std::optional<ElementType> floatTypeOf(Operation *op) {
  // A `linalg` op on memrefs has no result.
  TypeRange types = isa<linalg::SoftmaxOp>(op)
                        ? TypeRange(op->getOperandTypes())
                        : TypeRange(op->getResultTypes());
  for (Type type : types)
    if (isa<FloatType>(getElementTypeOrSelf(type)))
      return elementTypeOf(getElementTypeOrSelf(type));
  return std::nullopt;
}

/// The name that libm has for the op in doubles, if libraries round it in
/// different ways.
static StringRef libraryFunctionOf(Operation *op) {
  using namespace math;
  if (isa<linalg::SoftmaxOp>(op))
    return "exp";
  if (auto outer = dyn_cast<vector::OuterProductOp>(op))
    return outer.getAcc() && outer.getKind() == vector::CombiningKind::ADD &&
                   floatTypeOf(op)
               ? "fma"
               : "";
  if (isa<PowFOp, FPowIOp, LLVM::PowIOp>(op))
    return "pow";
  return hasFact(op, CallsLibrary) && floatTypeOf(op)
             ? op->getName().getStringRef().rsplit('.').second
             : "";
}

/// `tanhf` for f32. C has no names for the narrow types, which get their own.
static std::string atPrecision(StringRef function, ElementType type) {
  return function.str() + (type.width == 64   ? ""
                           : type.width == 32 ? "f"
                                              : "." + toString(type));
}

/// How many ops call each function.
static std::map<std::string, unsigned> countLibraryCalls(const Module &module) {
  std::map<std::string, unsigned> counts;
  module.op().walk([&](Operation *op) {
    if (StringRef function = libraryFunctionOf(op); !function.empty()) {
      if (std::optional<ElementType> type = floatTypeOf(op))
        ++counts[atPrecision(function, *type)];
    } else if (auto callee = op->getAttrOfType<FlatSymbolRefAttr>("callee")) {
      auto function =
          SymbolTable::lookupNearestSymbolFrom<FunctionOpInterface>(op, callee);
      if (function && function.isExternal())
        ++counts[callee.getValue().str()];
    }
  });
  return counts;
}

static size_t countFusedOps(const Module &module) {
  size_t count = 0;
  module.op().walk([&](Operation *op) {
    count += libraryFunctionOf(op) == "fma" || isa<LLVM::FMulAddOp>(op);
  });
  return count;
}

Leeway leewayOf(const Module &transformed, const Module &original) {
  Leeway leeway{.isOwn = false};
  std::map<std::string, unsigned> after = countLibraryCalls(transformed);
  // Where calls have gone, something else may stand in their place.
  for (const auto &[function, count] : countLibraryCalls(original))
    if (after[function] >= count)
      leeway.sharedFunctions.insert(function);
  leeway.fuses = countFusedOps(transformed) > countFusedOps(original);
  return leeway;
}

Leeway leewayOf(const std::set<std::string> &functions,
                const Module &original) {
  Leeway leeway = Leeway::unknown();
  std::map<std::string, unsigned> ours = countLibraryCalls(original);
  for (const auto &[function, count] : ours) {
    std::string stem = function;
    if (stem.ends_with('f') && stem != "erf")
      stem.pop_back();
    auto isOtherPrecision = [&](const char *suffix) {
      return functions.contains(stem + suffix) && !ours.contains(stem + suffix);
    };
    if (functions.contains(function) &&
        llvm::none_of(std::array{"", "f", "l"}, isOtherPrecision))
      leeway.sharedFunctions.insert(function);
  }
  return leeway;
}

static bool roundsInexactly(Operation *op) {
  auto rescale = dyn_cast<tosa::RescaleOp>(op);
  return rescale &&
         rescale.getRoundingMode() == tosa::RoundingMode::INEXACT_ROUND;
}

/// Whether the op has only an error bound, and no function of libm.
static bool hasErrorBound(Operation *op) {
  return roundsInexactly(op) || (hasFact(op, HasErrorBound) && floatTypeOf(op));
}

/// Whether the op adds to, or multiplies, what a reduction has so far.
static bool isInLinalgReduction(Operation *op) {
  auto parent = dyn_cast_if_present<linalg::LinalgOp>(op->getParentOp());
  return parent && parent.getNumReductionLoops() > 0 &&
         llvm::any_of(parent.getRegionOutputArgs(), [&](Value total) {
           return llvm::is_contained(op->getOperands(), total);
         });
}

/// Whether it is a product that only such a sum takes.
static bool isTermOfLinalgSum(Operation *op) {
  return isa<arith::MulFOp>(op) && op->hasOneUse() &&
         isa<arith::AddFOp>(*op->user_begin()) &&
         isInLinalgReduction(*op->user_begin());
}

/// The dialect gives these no order.
static bool isVectorReduction(Operation *op) {
  using namespace vector;
  return isa<ReductionOp, MultiDimReductionOp, ContractionOp, ScanOp>(op);
}

static bool isInParallelReduction(Operation *op) {
  if (isa<memref::AtomicRMWOp>(op))
    return op->getParentOfType<affine::AffineParallelOp>() ||
           op->getParentOfType<scf::ParallelOp>() ||
           op->getParentOfType<scf::ForallOp>();
  return isa<affine::AffineParallelOp>(op) ||
         op->getParentOfType<scf::ReduceOp>();
}

Latitude latitudeOf(Operation *op, const Leeway &leeway) {
  using enum arith::FastMathFlags;
  arith::FastMathFlags flags = fastMathFlagsOf(op);
  auto has = [&](arith::FastMathFlags any) {
    return arith::bitEnumContainsAny(flags, any);
  };
  Latitude latitude{.type = floatTypeOf(op),
                    .function = libraryFunctionOf(op).str(),
                    .ignoresZeroSign =
                        has(nsz) ||
                        (hasFact(op, PicksEitherZero) && floatTypeOf(op)),
                    .computesWider = leeway.computesWider};
  if (!leeway.rounds)
    return latitude;

  if (isa<math::SqrtOp>(op) && has(afn | arcp | reassoc))
    latitude.function = "sqrt";
  if (!latitude.function.empty() && latitude.type)
    latitude.approximates =
        has(afn | arcp | reassoc) ||
        isa<math::FPowIOp, LLVM::PowIOp, LLVM::FMulAddOp>(op) ||
        (!leeway.isOwn && !leeway.sharedFunctions.contains(
                              atPrecision(latitude.function, *latitude.type)));
  // How these casts round is left to whoever lowers them.
  latitude.approximates |=
      hasErrorBound(op) ||
      (!leeway.isOwn &&
       isa<quant::QuantizeCastOp, quant::DequantizeCastOp>(op));
  latitude.reorders =
      latitude.type &&
      (has(reassoc) || (isa<arith::DivFOp>(op) && has(arcp | afn)) ||
       isInParallelReduction(op) ||
       (!leeway.isOwn && (isa<linalg::SoftmaxOp>(op) ||
                          isInLinalgReduction(op) || isVectorReduction(op))));
  latitude.contracts =
      has(contract | reassoc) ||
      (!leeway.isOwn && latitude.type && isa<vector::ContractionOp>(op)) ||
      (leeway.fuses && isTermOfLinalgSum(op));
  return latitude;
}

bool hasLatitude(const Module &module, const Leeway &leeway) {
  auto isOpen = [&](Operation *op) {
    Latitude latitude = latitudeOf(op, leeway);
    // The first two pick either zero, and the others see the sign of a NaN.
    return latitude.approximates || latitude.reorders || latitude.contracts ||
           latitude.ignoresZeroSign ||
           (latitude.type &&
            (isVectorReduction(op) || isa<vector::OuterProductOp>(op))) ||
           isa<arith::MaxNumFOp, arith::MinNumFOp, math::CopySignOp,
               arith::BitcastOp, tensor::BitcastOp, vector::BitCastOp,
               LLVM::MaxNumOp, LLVM::MinNumOp, LLVM::CopySignOp,
               LLVM::BitcastOp, UnrealizedConversionCastOp>(op);
  };
  return module.op()
      .walk([&](Operation *op) {
        return isOpen(op) ? WalkResult::interrupt() : WalkResult::advance();
      })
      .wasInterrupted();
}

} // namespace bittrue
