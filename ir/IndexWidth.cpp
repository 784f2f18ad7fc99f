#include "ir/IndexWidth.h"

#include "ir/dialect/AlloDialect.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IntegerSet.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/IR/Verifier.h"

#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace bittrue {
namespace {

uint64_t indexWidthOf(ModuleOp module) {
  if (DataLayoutSpecInterface layout = module.getDataLayoutSpec())
    for (DataLayoutEntryInterface entry : layout.getSpecForType<IndexType>())
      return cast<IntegerAttr>(entry.getValue()).getValue().getLimitedValue();
  return 64;
}

bool holdsIndices(Type type) {
  if (auto stream = dyn_cast<allo::StreamType>(type))
    type = stream.getBaseType();
  return getElementTypeOrSelf(type).isIndex();
}

/// The op of `arith` that does on integers what an op of `index` does.
std::string integerTwin(StringRef name) {
  if (!name.consume_front("index."))
    return name.str();
  return ("arith." + name + "i").str();
}

class IndexNarrower {
public:
  IndexNarrower(MLIRContext *context, unsigned width)
      : b(UnknownLoc::get(context), context), width(width) {}

  /// What about the op cannot be run at this width, or nothing.
  std::string objectionTo(Operation *op) const;
  void rewrite(Operation *op);
  void narrowPorts(func::FuncOp top);

private:
  Type narrow(Type type) {
    if (!holdsIndices(type))
      return type;
    auto shaped = dyn_cast<ShapedType>(type);
    Type integer = b.getIntegerType(width);
    return shaped ? shaped.clone(integer) : integer;
  }
  /// Between indices and the integers of their width.
  Value castTo(Type type, Value value) {
    return value.getType() == type ? value
                                   : arith::IndexCastOp::create(b, type, value);
  }
  Value narrow(Value value) { return castTo(narrow(value.getType()), value); }
  void replace(Operation *op, ValueRange narrowed);
  void retype(Value value);

  void wrapConstant(Operation *op, StringRef attribute);
  void rewriteCast(Operation *op, bool isSigned);
  void rewriteArithmetic(Operation *op);
  void requireFits(Value index);
  void requireFits(ArrayRef<AffineExpr> results, unsigned dims,
                   ValueRange operands, bool isAddress);
  void requireFits(AffineMap map, ValueRange operands, bool isAddress = false) {
    requireFits(map.getResults(), map.getNumDims(), operands, isAddress);
  }
  void checkAffine(Operation *op);
  void checkCounters(LoopLikeOpInterface loop);

  ImplicitLocOpBuilder b;
  unsigned width;
};

std::string IndexNarrower::objectionTo(Operation *op) const {
  SmallVector<Type> types(op->getResultTypes());
  llvm::append_range(types, op->getOperandTypes());
  // From 32 bits up, the limit of memory keeps every size in range.
  for (Type type : types)
    if (auto shaped = dyn_cast<ShapedType>(type);
        shaped && width < 32 &&
        (!shaped.hasStaticShape() ||
         shaped.getNumElements() > llvm::maxIntN(width)))
      return llvm::formatv("{0}, whose size it may not hold", type);

  bool givesIndices = llvm::any_of(op->getResultTypes(), holdsIndices);
  bool takesIndex =
      op->getNumOperands() && holdsIndices(op->getOperandTypes()[0]);
  StringRef dialect = op->getName().getDialectNamespace();
  bool isKnown = true;
  if (auto loop = dyn_cast<scf::ForOp>(op))
    isKnown = !takesIndex || !loop.getUnsignedCmp();
  else if (isa<memref::AtomicRMWOp, memref::ViewOp, affine::AffineParallelOp>(
               op))
    isKnown = !givesIndices;
  else if (isa<arith::IndexCastOp, arith::IndexCastUIOp>(op))
    isKnown = !isa<BaseMemRefType>(types.front());
  else if (dialect == "allo" || dialect == "builtin" || dialect == "vector")
    isKnown = (!givesIndices && !takesIndex) ||
              isa<allo::PrintOp, allo::PrintMemRefOp>(op);
  return isKnown ? "" : "this " + userOpName(op);
}

void IndexNarrower::replace(Operation *op, ValueRange narrowed) {
  for (auto [result, value] : llvm::zip_equal(op->getResults(), narrowed))
    result.replaceAllUsesWith(castTo(result.getType(), value));
  op->erase();
}

/// Makes a scalar index an integer, which its users get through a cast.
void IndexNarrower::retype(Value value) {
  if (!value.getType().isIndex())
    return;
  value.setType(narrow(value.getType()));
  b.setLoc(value.getLoc());
  b.setInsertionPointAfterValue(value);
  Value index = castTo(b.getIndexType(), value);
  value.replaceAllUsesExcept(index, index.getDefiningOp());
}

void IndexNarrower::narrowPorts(func::FuncOp top) {
  auto narrowOperands = [&](Operation *op) {
    b.setLoc(op->getLoc());
    b.setInsertionPoint(op);
    for (OpOperand &operand : op->getOpOperands())
      if (operand.get().getType().isIndex())
        operand.set(narrow(operand.get()));
  };
  top->getParentOp()->walk([&](func::CallOp call) {
    if (call.getCallee() != top.getName())
      return;
    narrowOperands(call);
    for (Value result : call.getResults())
      retype(result);
  });
  top.walk([&](func::ReturnOp exit) { narrowOperands(exit); });
  for (Value argument : top.getArguments())
    retype(argument);
  auto results = llvm::map_to_vector(top.getResultTypes(), [&](Type type) {
    return type.isIndex() ? narrow(type) : type;
  });
  top.setType(b.getFunctionType(top.front().getArgumentTypes(), results));
}

void IndexNarrower::wrapConstant(Operation *op, StringRef attribute) {
  auto wrap = [&](const APInt &bits) { return bits.trunc(width).sext(64); };
  auto value = op->getAttrOfType<TypedAttr>(attribute);
  if (!value || !holdsIndices(value.getType()))
    return;
  if (auto scalar = dyn_cast<IntegerAttr>(value))
    op->setAttr(attribute,
                b.getIndexAttr(wrap(scalar.getValue()).getSExtValue()));
  else if (auto dense = dyn_cast<DenseIntElementsAttr>(value))
    op->setAttr(attribute, dense.mapValues(b.getIndexType(), wrap));
}

void IndexNarrower::rewriteCast(Operation *op, bool isSigned) {
  Value value = narrow(op->getOperand(0));
  Type to = narrow(op->getResult(0).getType());
  auto bitsOf = [](Type type) {
    return getElementTypeOrSelf(type).getIntOrFloatBitWidth();
  };
  // The casts of `index` also take integers that have a sign in their type.
  auto reinterpret = [&](Type type) {
    if (type != value.getType())
      value = UnrealizedConversionCastOp::create(b, type, value).getResult(0);
  };
  auto signless = [&](Type type) {
    return isa<IntegerType>(type) ? b.getIntegerType(bitsOf(type)) : type;
  };
  reinterpret(signless(value.getType()));
  if (bitsOf(to) < bitsOf(value.getType()))
    value = arith::TruncIOp::create(b, signless(to), value);
  else if (bitsOf(to) > bitsOf(value.getType()) && isSigned)
    value = arith::ExtSIOp::create(b, signless(to), value);
  else if (bitsOf(to) > bitsOf(value.getType()))
    value = arith::ExtUIOp::create(b, signless(to), value);
  reinterpret(to);
  replace(op, value);
}

void IndexNarrower::rewriteArithmetic(Operation *op) {
  OperationState state(op->getLoc(), integerTwin(op->getName().getStringRef()));
  for (Value operand : op->getOperands())
    state.addOperands(narrow(operand));
  for (Type type : op->getResultTypes())
    state.addTypes(narrow(type));
  state.addAttributes(op->getAttrs());
  if (auto compare = dyn_cast<mlir::index::CmpOp>(op))
    return replace(
        op,
        arith::CmpIOp::create(
            b, *arith::symbolizeCmpIPredicate(stringifyEnum(compare.getPred())),
            state.operands[0], state.operands[1])
            .getResult());
  replace(op, b.create(state)->getResults());
}

void IndexNarrower::requireFits(Value index) {
  Value fits = arith::CmpIOp::create(b, arith::CmpIPredicate::eq, index,
                                     castTo(index.getType(), narrow(index)));
  cf::AssertOp::create(
      b, fits, llvm::formatv("an index overflows its {0} bits", width).str());
}

/// Sums and products are the same at any width if they fit in the end, so only
/// results and what is divided are looked at. An address that does not fit is
/// out of bounds already.
void IndexNarrower::requireFits(ArrayRef<AffineExpr> results, unsigned dims,
                                ValueRange operands, bool isAddress) {
  auto require = [&](AffineExpr expr) {
    auto constant = dyn_cast<AffineConstantExpr>(expr);
    if (constant ? !llvm::isIntN(width, constant.getValue())
                 : isa<AffineBinaryOpExpr>(expr))
      requireFits(affine::AffineApplyOp::create(
          b, AffineMap::get(dims, operands.size() - dims, expr), operands));
  };
  for (AffineExpr result : results) {
    result.walk([&](AffineExpr expr) {
      auto binary = dyn_cast<AffineBinaryOpExpr>(expr);
      if (binary && expr.getKind() != AffineExprKind::Add &&
          expr.getKind() != AffineExprKind::Mul) {
        require(binary.getLHS());
        require(binary.getRHS());
      }
    });
    if (!isAddress)
      require(result);
  }
}

void IndexNarrower::checkAffine(Operation *op) {
  using namespace affine;
  llvm::TypeSwitch<Operation *>(op)
      .Case<AffineApplyOp, AffineMinOp, AffineMaxOp>(
          [&](auto typed) { requireFits(typed.getMap(), op->getOperands()); })
      .Case<AffineReadOpInterface, AffineWriteOpInterface>([&](auto access) {
        requireFits(access.getAffineMap(), access.getMapOperands(),
                    /*isAddress=*/true);
      })
      .Case([&](AffineForOp loop) {
        requireFits(loop.getLowerBoundMap(), loop.getLowerBoundOperands());
        requireFits(loop.getUpperBoundMap(), loop.getUpperBoundOperands());
      })
      .Case([&](AffineParallelOp loop) {
        requireFits(loop.getLowerBoundsMap(), loop.getLowerBoundsOperands());
        requireFits(loop.getUpperBoundsMap(), loop.getUpperBoundsOperands());
      })
      .Case([&](AffineIfOp branch) {
        IntegerSet set = branch.getIntegerSet();
        requireFits(set.getConstraints(), set.getNumDims(), op->getOperands(),
                    /*isAddress=*/false);
      })
      .Case([&](AffineLinearizeIndexOp linear) {
        b.setInsertionPointAfter(op);
        requireFits(linear);
      });
}

/// A counter that is below its bound can always take a step of 1.
void IndexNarrower::checkCounters(LoopLikeOpInterface loop) {
  auto counters = loop.getLoopInductionVars();
  auto steps = loop.getLoopSteps();
  if (auto parallel = dyn_cast<affine::AffineParallelOp>(*loop)) {
    counters = SmallVector<Value>(parallel.getIVs());
    steps = getAsIndexOpFoldResult(b.getContext(), parallel.getSteps());
  }
  if (!counters || !steps)
    return;
  for (auto [counter, step] : llvm::zip_equal(*counters, *steps)) {
    if (!counter.getType().isIndex() || isOneInteger(step))
      continue;
    b.setInsertionPoint(counter.getParentBlock()->getTerminator());
    auto stride = dyn_cast<Value>(step);
    if (!stride)
      stride = arith::ConstantIndexOp::create(b, *getConstantIntValue(step));
    requireFits(arith::AddIOp::create(b, counter, stride));
  }
}

void IndexNarrower::rewrite(Operation *op) {
  b.setLoc(op->getLoc());
  b.setInsertionPoint(op);
  StringRef dialect = op->getName().getDialectNamespace();
  if (isa<arith::ConstantOp, mlir::index::ConstantOp>(op))
    return wrapConstant(op, "value");
  if (isa<memref::GlobalOp>(op))
    return wrapConstant(op, "initial_value");
  if (isa<mlir::index::SizeOfOp>(op))
    return replace(
        op, arith::ConstantIndexOp::create(b, llvm::SignExtend64(width, width))
                .getResult());
  if (isa<arith::IndexCastOp, mlir::index::CastSOp>(op))
    return rewriteCast(op, /*isSigned=*/true);
  if (isa<arith::IndexCastUIOp, mlir::index::CastUOp>(op))
    return rewriteCast(op, /*isSigned=*/false);
  if ((dialect == "arith" || dialect == "index" || dialect == "math") &&
      !isa<arith::SelectOp>(op) &&
      llvm::any_of(op->getOperandTypes(), holdsIndices))
    return rewriteArithmetic(op);
  checkAffine(op);
  if (auto loop = dyn_cast<LoopLikeOpInterface>(op))
    checkCounters(loop);
}

} // namespace

bool hasOwnIndexWidth(const Module &module) {
  return indexWidthOf(module.op()) != 64;
}

llvm::Error spellOutIndexWidth(Module &module, Operation *top) {
  uint64_t width = indexWidthOf(module.op());
  auto refusal = [&](const Location &location, const llvm::Twine &what) {
    return unsupported(location,
                       "the data layout makes index " + llvm::Twine(width) +
                           " bits wide, which is not supported" + what);
  };
  if (width < 8 || width > 64)
    return refusal(locate(module.op()), "; it may have from 8 to 64");
  auto function = cast<func::FuncOp>(top);
  for (Value argument : function.getArguments())
    if (Type type = argument.getType(); holdsIndices(type) && !type.isIndex())
      return refusal(locate(argument.getLoc()),
                     llvm::formatv(" for an argument of the type {0}", type));

  MLIRContext *context = top->getContext();
  context->loadDialect<arith::ArithDialect, cf::ControlFlowDialect>();
  IndexNarrower narrower(context, width);
  SmallVector<Operation *> ops;
  module.op().walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (op->hasTrait<allo::ScheduleOp>())
      return WalkResult::skip();
    ops.push_back(op);
    return WalkResult::advance();
  });
  for (Operation *op : ops) {
    if (std::string objection = narrower.objectionTo(op); !objection.empty())
      return refusal(locate(op), " with " + objection);
    narrower.rewrite(op);
  }
  narrower.narrowPorts(function);

  // An affine op takes as a symbol only some results of other ops.
  Location place = locate(top);
  ScopedDiagnosticHandler handler(context, [&](Diagnostic &diagnostic) {
    place = locate(diagnostic.getLocation());
  });
  if (failed(verify(module.op())))
    return refusal(place, " with the operands of this op");
  return llvm::Error::success();
}

} // namespace bittrue
