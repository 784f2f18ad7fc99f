// The edits that put something else in the place of values and types.
#include "fuzz/reduce/IrDraft.h"

#include "interp/Interpreter.h"
#include "ir/Hints.h"
#include "ir/Signedness.h"
#include "ir/Types.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/IR/AttrTypeSubElements.h"
#include "mlir/IR/Verifier.h"

using namespace mlir;

namespace bittrue {
namespace {

/// Whether a function to run can take it, at a size that is known.
bool canBePort(Type type) {
  if (isa<MemRefType, RankedTensorType>(type))
    return cast<ShapedType>(type).hasStaticShape() && elementTypeOf(type);
  return !isa<ShapedType>(type) && elementTypeOf(type);
}

ArrayRef<int64_t> shapeOf(Type type) {
  auto shaped = dyn_cast<ShapedType>(type);
  return shaped ? shaped.getShape() : ArrayRef<int64_t>();
}

Tensor zerosOf(Type type) { return {*elementTypeOf(type), shapeOf(type)}; }

/// Calls `visit(from, to)` with the row-major indices of each shared cell.
void forEachSharedCell(ArrayRef<int64_t> from, ArrayRef<int64_t> to,
                       function_ref<void(size_t, size_t)> visit) {
  if (from.size() != to.size())
    return;
  for (int64_t cell = 0, end = ShapedType::getNumElements(to); cell < end;
       ++cell) {
    int64_t rest = cell, source = 0, stride = 1;
    bool isShared = true;
    for (auto [old, size] : llvm::reverse(llvm::zip(from, to))) {
      isShared &= rest % size < old;
      source += rest % size * stride;
      stride *= old;
      rest /= size;
    }
    if (isShared)
      visit(source, cell);
  }
}

Attribute toAttribute(const Tensor &tensor, size_t cell, Type type) {
  APInt bits(tensor.type().width, tensor.bits(cell).str(), 10);
  if (auto real = dyn_cast<FloatType>(type))
    return FloatAttr::get(type, APFloat(real.getFloatSemantics(), bits));
  return IntegerAttr::get(type, bits);
}

/// Null if no constant has that type.
Value makeConstant(OpBuilder &builder, Value old, const Tensor &value) {
  Type type = old.getType(), element = getElementTypeOrSelf(type);
  if (isa<MemRefType>(type) || !element.isIntOrIndexOrFloat())
    return {};
  mlir::Location nowhere = builder.getUnknownLoc();
  auto tensor = dyn_cast<RankedTensorType>(type);
  if (!tensor)
    return arith::ConstantOp::create(
        builder, nowhere, cast<TypedAttr>(toAttribute(value, 0, type)));
  SmallVector<Attribute> cells;
  for (size_t cell = 0; cell < value.size(); ++cell)
    cells.push_back(toAttribute(value, cell, element));
  auto dense = DenseElementsAttr::get(tensor, cells);
  Operation *maker = old.getDefiningOp();
  if (maker && isa_and_present<tosa::TosaDialect>(maker->getDialect()))
    return tosa::ConstOp::create(builder, nowhere, type, dense);
  return arith::ConstantOp::create(builder, nowhere, dense);
}

/// The constant in a type of other sizes or a lower width.
Attribute convertConstant(Attribute constant, Type type) {
  if (auto integer = dyn_cast<IntegerAttr>(constant);
      integer && type.isInteger())
    return IntegerAttr::get(
        type, integer.getValue().sextOrTrunc(type.getIntOrFloatBitWidth()));
  auto dense = dyn_cast<DenseIntOrFPElementsAttr>(constant);
  if (!dense || dense.getType() == type)
    return constant;
  auto shaped = cast<ShapedType>(type);
  SmallVector<Attribute> cells;
  forEachSharedCell(
      dense.getType().getShape(), shaped.getShape(), [&](size_t from, size_t) {
        cells.push_back(convertConstant(dense.getValues<Attribute>()[from],
                                        shaped.getElementType()));
      });
  return DenseElementsAttr::get(shaped, cells);
}

/// Makes `top` give out the value, and returns the name of that port.
std::string expose(func::FuncOp top, Value value, Operation *before,
                   Trial &trial) {
  OpBuilder builder(before);
  mlir::Location nowhere = builder.getUnknownLoc();
  Type type = value.getType();
  if (isa<TensorType>(type)) {
    if (!top.getBody().hasOneBlock() || before->getParentOp() != top)
      return {};
    unsigned index = top.getNumResults();
    std::ignore = top.insertResult(index, type, {});
    top.front().getTerminator()->insertOperands(index, value);
    return "ret" + std::to_string(index);
  }
  unsigned index = top.getNumArguments();
  std::ignore = top.insertArgument(
      index, MemRefType::get(shapeOf(type), getElementTypeOrSelf(type)), {},
      nowhere);
  trial.push_back(zerosOf(type));
  if (isa<MemRefType>(type))
    memref::CopyOp::create(builder, nowhere, value, top.getArgument(index));
  else
    memref::StoreOp::create(builder, nowhere, value, top.getArgument(index),
                            ValueRange());
  return "arg" + std::to_string(index);
}

} // namespace

Tensor fitTensor(const Tensor &tensor, ElementType type,
                 ArrayRef<int64_t> shape) {
  Tensor fitted(type, shape);
  if (type.width == tensor.type().width && shape == ArrayRef(tensor.shape()))
    llvm::copy(tensor.bytes(), fitted.bytes().begin());
  else
    forEachSharedCell(tensor.shape(), shape, [&](size_t from, size_t to) {
      fitted.setBits(to, tensor.integer(from));
    });
  return fitted;
}

std::vector<std::optional<Tensor>> IrDraft::observe(ArrayRef<Value> values,
                                                    Operation *before) const {
  std::vector<std::optional<Tensor>> seen(values.size());
  if (values.empty() || !top->isProperAncestor(before))
    return seen;
  std::shared_ptr<Module> probed = module->clone();
  DenseMap<Operation *, Operation *> twins;
  for (auto [op, twin] : llvm::zip_equal(allOps(*module), allOps(*probed)))
    twins[op] = twin;
  auto twinOf = [&](Value value) -> Value {
    if (auto result = dyn_cast<OpResult>(value))
      return twins[result.getOwner()]->getResult(result.getResultNumber());
    return twins[before]->getBlock()->getArgument(
        cast<BlockArgument>(value).getArgNumber());
  };

  auto function = cast<func::FuncOp>(twins[top]);
  Trial probedTrial = trial;
  std::vector<std::string> ports;
  for (Value value : values)
    ports.push_back(
        expose(function, twinOf(value), twins[before], probedTrial));
  if (failed(verify(probed->op())))
    return seen;
  auto kernel =
      llvm::expectedToOptional(findKernel(probed, function.getName()));
  auto interpreter =
      kernel ? llvm::expectedToOptional(Interpreter::compile(*kernel))
             : std::nullopt;
  if (!interpreter)
    return seen;
  Outcome outcome = std::move(interpreter->run(probedTrial).front());
  if (outcome.finished())
    for (auto [port, tensor] :
         llvm::zip(kernel->declared.outputs(), outcome.outputs))
      if (auto found = llvm::find(ports, port.name); found != ports.end())
        seen[found - ports.begin()] =
            fitTensor(tensor, tensor.type(), tensor.shape());
  return seen;
}

Value IrDraft::addArgument(Type type, char hint, Tensor value) {
  unsigned index = top.getNumArguments();
  // In a function without results, `otypes` may go on where `itypes` ends.
  HintString hints = top.getNumResults() == 0 && resultHints(top).size()
                         ? resultHints(top)
                         : argumentHints(top);
  if (hints.letters)
    top->setAttr(
        hints.attribute,
        StringAttr::get(top.getContext(), *hints.letters + Twine(hint)));
  std::ignore =
      top.insertArgument(index, type, {}, UnknownLoc::get(top.getContext()));
  trial.push_back(std::move(value));
  return top.getArgument(index);
}

bool IrDraft::replace(ArrayRef<Value> values, Operation *before,
                      StandIn standIn) {
  if (!llvm::all_of(ValueRange(values).getTypes(), canBePort))
    return false;
  top.getContext()->loadDialect<arith::ArithDialect, memref::MemRefDialect>();
  bool isPlain = Signedness(module->op()).isPlain();
  std::string hints = hintsFor(values);
  bool isInTop = top->isProperAncestor(before);
  for (auto [old, hint, seen] :
       llvm::zip_equal(values, hints, observe(values, before))) {
    Value value = old, made;
    Tensor number = seen.value_or(zerosOf(value.getType()));
    if (standIn == StandIn::Constant || !isInTop) {
      OpBuilder builder(before);
      made = makeConstant(builder, value, number);
      if (made && hint == 'u' && !isPlain)
        made.getDefiningOp()->setAttr("unsigned", builder.getUnitAttr());
    }
    if (!made && !isInTop)
      return false;
    value.replaceAllUsesWith(
        made ? made : addArgument(value.getType(), hint, std::move(number)));
  }
  return true;
}

void IrDraft::retype(function_ref<Type(Type)> change) {
  AttrTypeReplacer replacer;
  replacer.addReplacement(
      [&](Type type) -> std::optional<Type> { return change(type); });
  replacer.recursivelyReplaceElementsIn(module->op(), /*replaceAttrs=*/false,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
  module->op().walk([&](Operation *op) {
    // Other integers among the attributes are predicates, axes and the like.
    for (NamedAttribute named : op->getAttrDictionary()) {
      auto typed = dyn_cast<TypedAttr>(named.getValue());
      if (isa<TypeAttr>(named.getValue()))
        op->setAttr(named.getName(), replacer.replace(named.getValue()));
      else if (typed && (op->hasTrait<OpTrait::ConstantLike>() ||
                         named.getName() == "initial_value"))
        op->setAttr(named.getName(),
                    convertConstant(typed, replacer.replace(typed.getType())));
    }
    if (isa<arith::ExtSIOp, arith::ExtUIOp, arith::TruncIOp>(op) &&
        op->getOperand(0).getType() == op->getResult(0).getType()) {
      op->replaceAllUsesWith(op->getOperands());
      op->erase();
    }
  });
}

void IrDraft::resize(int64_t from, int64_t to, Type only) {
  retype([&](Type type) -> Type {
    if (!isa<MemRefType, RankedTensorType>(type) || (only && type != only))
      return type;
    Shape shape(shapeOf(type));
    llvm::replace(shape, from, to);
    return cast<ShapedType>(type).clone(shape);
  });
  if (only)
    return;
  module->op().walk([&](affine::AffineForOp loop) {
    if (loop.hasConstantUpperBound() && loop.getConstantUpperBound() == from)
      loop.setConstantUpperBound(to);
  });
  module->op().walk([&](arith::ConstantIndexOp constant) {
    if (constant.value() == from)
      constant.setValueAttr(IntegerAttr::get(constant.getType(), to));
  });
}

void IrDraft::narrow(unsigned from, unsigned to) {
  retype([&](Type type) -> Type {
    return type.isInteger(from)
               ? IntegerType::get(type.getContext(), to,
                                  cast<IntegerType>(type).getSignedness())
               : type;
  });
}

} // namespace bittrue
