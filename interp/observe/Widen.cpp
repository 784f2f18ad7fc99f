#include "interp/observe/Widen.h"

#include "interp/observe/Exact.h"
#include "ir/OpTable.h"
#include "ir/Types.h"
#include "ir/dialect/AlloDialect.h"
#include "ir/lint/Opcodes.h"
#include "ir/tosa/Values.h"

#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;

namespace bittrue::interp {
namespace {

/// Whether the type's elements are integers, other than truth values.
bool holdsIntegers(Type type) {
  auto integer = dyn_cast<IntegerType>(getElementTypeOrSelf(type));
  return integer && integer.getWidth() > 1;
}

bool holdsFixed(Type type) {
  return isa<allo::FixedType, allo::UFixedType>(getElementTypeOrSelf(type));
}

Type withElements(Type type, Type element) {
  auto shaped = dyn_cast<ShapedType>(type);
  return shaped ? shaped.clone(element) : element;
}

/// Whether the op's meaning depends on the widths of its types.
bool worksOnBits(Operation *op) {
  if (roleOf(op) == OpRole::Bitcast || isa<UnrealizedConversionCastOp>(op))
    return !llvm::all_of(op->getOperandTypes(), holdsIntegers) ||
           !llvm::all_of(op->getResultTypes(), holdsIntegers);
  return hasFact(op, WorksOnBits);
}

void eachValueOf(Operation *op, function_ref<void(Value)> visit) {
  llvm::for_each(op->getResults(), visit);
  for (Region &region : op->getRegions())
    for (Block &block : region)
      llvm::for_each(block.getArguments(), visit);
}

class Widener {
public:
  Widener(const Kernel &kernel, const Widening &widening)
      : kernel(kernel), widening(widening), signedness(kernel.module->op()),
        builder(kernel.module->op().getContext()),
        wideInteger(builder.getIntegerType(widening.width)) {}

  std::optional<WideKernel> run() {
    builder.getContext()->loadDialect<arith::ArithDialect>();
    std::shared_ptr<Module> copy = kernel.module->clone();
    // The kernel has the width of `index` spelled out already.
    copy->op()->removeAttr("dlti.dl_spec");
    SmallVector<Operation *> originals, twins;
    kernel.module->op().walk([&](Operation *op) {
      originals.push_back(op);
      if (isa<memref::GetGlobalOp, allo::GetGlobalFixedOp>(op))
        globalTypes[op->getAttrOfType<FlatSymbolRefAttr>("name").getValue()] =
            likelyType(signedness, op->getResult(0));
    });
    copy->op().walk([&](Operation *op) { twins.push_back(op); });
    llvm::for_each(twins, [&](Operation *twin) { retype(twin); });
    for (auto [op, twin] : llvm::zip_equal(originals, twins)) {
      if (op->hasTrait<allo::ScheduleOp>())
        continue;
      builder.setInsertionPoint(twin);
      if (!worksOnBits(op))
        keepNumbers(op, twin);
      else if (!keepBits(op, twin))
        return std::nullopt;
    }
    std::optional<Kernel> wide =
        llvm::expectedToOptional(findKernel(copy, kernel.top));
    if (!wide)
      return std::nullopt;
    return WideKernel{std::move(*wide), std::move(origins)};
  }

private:
  Type widened(Type type) {
    if (auto shaped = dyn_cast<ShapedType>(type))
      return shaped.clone(widened(shaped.getElementType()));
    if (auto stream = dyn_cast<allo::StreamType>(type))
      return allo::StreamType::get(
          type.getContext(), widened(stream.getBaseType()), stream.getDepth());
    if (holdsFixed(type))
      return allo::FixedType::get(type.getContext(), widening.width,
                                  elementTypeOf(type)->fraction);
    return holdsIntegers(type) ? wideInteger : type;
  }

  /// An integer or a tensor of them, which are read as `type`.
  TypedAttr widened(Attribute numbers, ElementType type) {
    auto extend = [&](const APInt &bits) {
      return type.isSigned ? bits.sextOrTrunc(type.width).sext(widening.width)
                           : bits.zextOrTrunc(type.width).zext(widening.width);
    };
    if (auto one = dyn_cast<IntegerAttr>(numbers))
      return IntegerAttr::get(wideInteger, extend(one.getValue()));
    return cast<DenseIntElementsAttr>(numbers).mapValues(wideInteger, extend);
  }

  void retype(Operation *op) {
    eachValueOf(op,
                [&](Value value) { value.setType(widened(value.getType())); });
    for (StringRef name :
         {"unsigned", "itypes", "otypes", "extra_itypes", "extra_otypes"})
      op->removeDiscardableAttr(name);
    if (isa<arith::ArithIntegerOverflowFlagsInterface>(op))
      op->setAttr("overflowFlags",
                  arith::IntegerOverflowFlagsAttr::get(
                      op->getContext(), arith::IntegerOverflowFlags::none));
    auto all = [&](TypeRange types) {
      return llvm::map_to_vector(types,
                                 [&](Type each) { return widened(each); });
    };
    if (auto function = dyn_cast<func::FuncOp>(op)) {
      function.setType(builder.getFunctionType(all(function.getArgumentTypes()),
                                               all(function.getResultTypes())));
    } else if (auto stream = dyn_cast<allo::StreamGlobalOp>(op)) {
      op->setAttr("element_type",
                  TypeAttr::get(widened(stream.getElementType())));
    } else if (auto global = dyn_cast<memref::GlobalOp>(op);
               global && globalTypes.contains(global.getSymName())) {
      if (holdsIntegers(global.getType()) &&
          isa_and_present<DenseIntElementsAttr>(global.getInitialValueAttr()))
        global.setInitialValueAttr(widened(global.getInitialValueAttr(),
                                           globalTypes[global.getSymName()]));
      global.setType(cast<MemRefType>(widened(global.getType())));
    }
  }

  /// An op that only serves the widening, and is not measured.
  template <class Op>
  Value make(auto... arguments) {
    Op op = Op::create(builder, builder.getInsertionPoint()->getLoc(),
                       arguments...);
    op->setDiscardableAttr(unmeteredMark, builder.getUnitAttr());
    return op->getResult(0);
  }
  Value number(const APInt &bits) {
    return make<arith::ConstantOp>(
        TypedAttr(IntegerAttr::get(wideInteger, bits)));
  }
  Value cut(Value wide, unsigned width) {
    return make<arith::TruncIOp>(
        withElements(wide.getType(), builder.getIntegerType(width)), wide);
  }
  Value extend(Value narrow, bool isSigned) {
    Type type = withElements(narrow.getType(), wideInteger);
    return isSigned ? make<arith::ExtSIOp>(type, narrow)
                    : make<arith::ExtUIOp>(type, narrow);
  }

  bool isUnbounded(Value value) const {
    return widening.unbounded.contains(value.getAsOpaquePointer()) &&
           !matchPattern(value, m_Constant());
  }
  bool seemsSigned(Value value) const {
    return likelyType(signedness, value).isSigned;
  }

  /// The sign by which the op reads an operand.
  bool readsSigned(OpOperand &use) const {
    Operation *op = use.getOwner();
    Value value = use.get();
    bool isConstant = matchPattern(value, m_Constant());
    if (std::optional<SignedOpcode> opcode = signedOpcode(op))
      return opcode->isSigned.value_or(llvm::all_of(
          op->getOperands(), [&](Value each) { return seemsSigned(each); }));
    if (isa<allo::IntToFixedOp, allo::ShLFixedOp, allo::ShRFixedOp>(op))
      return !signedness.isTypedUnsigned(value);
    if (isa<index::CastUOp>(op))
      return false;
    if (isa<index::CastSOp, math::AbsIOp, math::FPowIOp>(op) ||
        (isa<math::IPowIOp>(op) && use.getOperandNumber() == 1) ||
        op->getNumSuccessors() > 1)
      return true;
    if (isa<arith::AddIOp, arith::SubIOp, arith::MulIOp>(op) && isConstant)
      return seemsSigned(value);
    if (op->hasTrait<OpTrait::Elementwise>() &&
        getElementTypeOrSelf(value) == getElementTypeOrSelf(op->getResult(0)))
      return seemsSigned(op->getResult(0));
    if (Value buffer = accessedBuffer(op); buffer && isConstant)
      return seemsSigned(buffer);
    if (auto fill = dyn_cast<linalg::FillOp>(op); fill && isConstant)
      return seemsSigned(fill.getOutputs().front());
    return seemsSigned(value);
  }

  /// The sign by which a value's twin holds it; none if the value only hands on
  /// a number from elsewhere.
  std::optional<bool> holdsSigned(Value value) const {
    Operation *op = value.getDefiningOp();
    if (auto body =
            dyn_cast<linalg::LinalgOp>(value.getParentBlock()->getParentOp());
        body && !op)
      return seemsSigned(value);
    if (!op || op->getNumRegions() ||
        isa<func::CallOp, arith::ExtUIOp, arith::ExtSIOp>(op))
      return std::nullopt;
    if (Value buffer = accessedBuffer(op))
      return seemsSigned(buffer);
    return seemsSigned(value);
  }

  /// The number that an op means by an operand, whose twin is `wide`.
  Value read(OpOperand &use, Value wide) {
    Value value = use.get();
    Operation *op = use.getOwner();
    if (holdsFixed(value.getType()) && !isa<ShapedType>(value.getType()) &&
        !isUnbounded(value))
      return make<allo::FixedToFixedOp>(
          wide.getType(), make<allo::FixedToFixedOp>(value.getType(), wide));
    if (!holdsIntegers(value.getType()) || isa<MemRefType>(value.getType()))
      return wide;
    unsigned width = widthOf(value);
    bool isSigned = readsSigned(use);
    if (!isUnbounded(value) ||
        (widening.wrapsIndices && isa<CastOpInterface>(op) &&
         op->getResult(0).getType().isIndex()))
      return extend(cut(wide, width), isSigned);
    // Plain MLIR compares a difference as unsigned to test both its ends.
    bool testsRange =
        signedness.isPlain() && isa<arith::CmpIOp>(op) && !isSigned;
    if (isa<ShapedType>(value.getType()) ||
        (!testsRange && holdsSigned(value).value_or(isSigned) == isSigned))
      return wide;
    // The half of the type on which the two signs disagree changes sides.
    APInt half = APInt::getOneBitSet(widening.width, width - 1);
    Value offset = make<arith::SubIOp>(wide, number(isSigned ? half : -half));
    Value disagrees =
        make<arith::CmpIOp>(arith::CmpIPredicate::ult, offset, number(half));
    return make<arith::SelectOp>(disagrees, extend(cut(wide, width), isSigned),
                                 wide);
  }

  /// The op that does to signed numbers what `op` does; empty for itself.
  static std::string signedName(Operation *op) {
    if (isa<arith::FPToUIOp>(op) && holdsIntegers(op->getResult(0).getType()))
      return "arith.fptosi";
    if (isa<arith::IndexCastUIOp>(op) &&
        !op->getOperand(0).getType().isInteger(1))
      return "arith.index_cast";
    std::optional<SignedOpcode> opcode = signedOpcode(op);
    return opcode && opcode->isSigned == false && !isa<arith::CmpIOp>(op) &&
                   holdsIntegers(op->getOperand(0).getType())
               ? opcode->twin
               : "";
  }

  void keepNumbers(Operation *op, Operation *twin) {
    for (auto [use, wide] :
         llvm::zip(op->getOpOperands(), twin->getOpOperands()))
      wide.set(read(use, wide.get()));
    if (auto constant = dyn_cast<arith::ConstantOp>(op);
        constant && holdsIntegers(constant.getType()) &&
        isa<IntegerAttr, DenseIntElementsAttr>(constant.getValue())) {
      twin->setAttr("value", widened(constant.getValue(),
                                     likelyType(signedness, constant)));
    } else if (auto compare = dyn_cast<arith::CmpIOp>(twin);
               compare && holdsIntegers(compare.getLhs().getType())) {
      compare.setPredicate(
          *arith::symbolizeCmpIPredicate(signedPredicate(compare)));
    } else if (auto fixed = dyn_cast<allo::CmpFixedOp>(twin)) {
      fixed.setPredicate(
          *allo::symbolizeCmpFixedPredicate(signedPredicate(fixed)));
    } else if (std::string name = signedName(op); !name.empty()) {
      Operation *renamed =
          builder.create(twin->getLoc(), builder.getStringAttr(name),
                         twin->getOperands(), twin->getResultTypes());
      twin->replaceAllUsesWith(renamed);
      std::exchange(twin, renamed)->erase();
    }
    SmallVector<Value> values;
    eachValueOf(op, [&](Value value) { values.push_back(value); });
    ArrayRef<Value> rest = values;
    eachValueOf(twin, [&](Value wide) { note(wide, rest.consume_front()); });
  }

  static std::string signedPredicate(auto compare) {
    std::string name = stringifyEnum(compare.getPredicate()).str();
    return name.front() == 'u' ? "s" + name.substr(1) : name;
  }

  void note(Value wide, Value original, bool isCut = false) {
    origins[wide.getAsOpaquePointer()] = {original.getAsOpaquePointer(), isCut};
  }
  static Value measured(Value made) {
    made.getDefiningOp()->removeDiscardableAttr(unmeteredMark);
    return made;
  }

  /// Runs the op on its own types. False if they are those of buffers.
  bool keepBits(Operation *op, Operation *twin) {
    if (llvm::any_of(op->getResultTypes(), llvm::IsaPred<MemRefType>))
      return false;
    for (auto [use, wide] :
         llvm::zip(op->getOpOperands(), twin->getOpOperands())) {
      Value value = use.get();
      if (value.getType() == wide.get().getType())
        continue;
      Value narrow =
          holdsFixed(value.getType())
              ? make<allo::FixedToFixedOp>(value.getType(), wide.get())
              : cut(wide.get(), widthOf(value));
      wide.set(narrow);
      // Bits that are picked out of a number are the same at any width.
      if (!isUnbounded(value) ||
          isa<allo::GetIntBitOp, allo::GetIntSliceOp>(op) ||
          (isa<allo::SetIntSliceOp>(op) && use.getOperandNumber() > 0))
        continue;
      if (!holdsSigned(value).value_or(seemsSigned(value)))
        narrow.getDefiningOp()->setDiscardableAttr("unsigned",
                                                   builder.getUnitAttr());
      note(measured(narrow), op->getResult(0), /*isCut=*/true);
    }
    twin->setDiscardableAttr(unmeteredMark, builder.getUnitAttr());
    builder.setInsertionPointAfter(twin);
    for (auto [result, narrow] :
         llvm::zip(op->getResults(), twin->getResults())) {
      Type type = narrow.getType();
      if (type == result.getType()) {
        twin->removeDiscardableAttr(unmeteredMark);
        note(narrow, result);
        continue;
      }
      narrow.setType(result.getType());
      Value wide = holdsFixed(type) ? make<allo::FixedToFixedOp>(type, narrow)
                                    : extend(narrow, seemsSigned(result));
      narrow.replaceAllUsesExcept(wide, wide.getDefiningOp());
      note(measured(wide), result);
    }
    return true;
  }

  const Kernel &kernel;
  const Widening &widening;
  Signedness signedness;
  OpBuilder builder;
  Type wideInteger;
  /// How the kernel reads each global that it uses.
  llvm::StringMap<ElementType> globalTypes;
  DenseMap<ValueId, WideKernel::Origin> origins;
};

} // namespace
} // namespace bittrue::interp

unsigned bittrue::widestType(const Kernel &kernel) {
  unsigned widest = 1;
  kernel.module->op().walk([&](Operation *op) {
    interp::eachValueOf(op, [&](Value value) {
      if (interp::holdsIntegers(value.getType()) ||
          interp::holdsFixed(value.getType()))
        widest = std::max(widest, elementTypeOf(value.getType())->width);
    });
  });
  return widest;
}

std::optional<bittrue::WideKernel> bittrue::widen(const Kernel &kernel,
                                                  const Widening &widening) {
  if (usesTosaOrQuant(kernel.module->op()))
    return std::nullopt;
  return interp::Widener(kernel, widening).run();
}
