// Decides, before a function is compiled, whether all of it can be.
#include "interp/compile/Compiler.h"

#include "interp/compile/Aggregates.h"
#include "ir/Types.h"
#include "ir/dialect/AlloDialect.h"
#include "support/Limits.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/DataLayoutInterfaces.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;

namespace bittrue::interp {

/// Why values of the type cannot be held, or nothing.
static std::string objectionTo(Type type) {
  if (auto stream = dyn_cast<allo::StreamType>(type))
    return objectionTo(stream.getBaseType());
  if (isAggregate(type))
    return objectionToAggregate(type, objectionTo);
  std::optional<ElementType> element = elementTypeOf(type);
  auto shaped = dyn_cast<ShapedType>(type);
  auto memref = dyn_cast<MemRefType>(type);
  for (VectorType vector : {dyn_cast<VectorType>(type), vectorElementOf(type)})
    if (vector && vector.isScalable())
      return llvm::formatv("the scalable vector {0} is not supported", vector);
  if (!element || element->width == 0 ||
      (shaped && (!isa<MemRefType, RankedTensorType, VectorType>(type) ||
                  (isa<allo::StreamType, ShapedType>(shaped.getElementType()) &&
                   !(memref && vectorElementOf(type))))) ||
      (memref && !hasPartitionLayout(memref) && !memref.isStrided()))
    return llvm::formatv("the type {0} is not supported", type);

  uint64_t count = 1;
  for (int64_t size : shaped ? cellShapeOf(shaped) : Shape())
    count =
        llvm::SaturatingMultiply<uint64_t>(count, std::max<int64_t>(size, 1));
  if (count > limits::elements)
    return llvm::formatv("{0} is past the limit of {1} elements", type,
                         limits::elements);
  return {};
}

/// Whether the op has a memref of vectors, and a rule that knows of none.
static bool missesVectorElements(Operation *op) {
  using namespace memref;
  if (llvm::none_of(op->getOperandTypes(), vectorElementOf) &&
      llvm::none_of(op->getResultTypes(), vectorElementOf))
    return false;
  return !llvm::is_contained({"affine", "cf", "func", "scf", "vector"},
                             op->getName().getDialectNamespace()) &&
         !isa<AllocOp, AllocaOp, AllocaScopeOp, AllocaScopeReturnOp,
              AssumeAlignmentOp, CastOp, CollapseShapeOp, CopyOp, DeallocOp,
              DimOp, ExpandShapeOp, ExtractStridedMetadataOp, GetGlobalOp,
              LoadOp, MemorySpaceCastOp, PrefetchOp, RankOp, ReallocOp,
              ReinterpretCastOp, ReshapeOp, StoreOp, SubViewOp, TransposeOp,
              arith::SelectOp, UnrealizedConversionCastOp>(op);
}

/// Only a few ops of `llvm` know of vectors of pointers.
static bool missesPointerVectors(Operation *op) {
  auto isOne = [](Type type) {
    return isa<VectorType>(type) && isAggregate(type);
  };
  return Rules::all().isElementwise(op) &&
         (llvm::any_of(op->getOperandTypes(), isOne) ||
          llvm::any_of(op->getResultTypes(), isOne));
}

/// Names all ops without a rule in the function and in what it calls.
static std::string listUnknownOps(Unit &unit, Operation *function) {
  llvm::SetVector<Operation *> functions;
  std::vector<std::string> names;
  functions.insert(function);
  for (size_t next = 0; next < functions.size(); ++next)
    functions[next]->walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (op->hasTrait<allo::ScheduleOp>())
        return WalkResult::skip();
      if (!Rules::all().find(op) && !llvm::is_contained(names, userOpName(op)))
        names.push_back(userOpName(op));
      if (auto name = op->getAttrOfType<FlatSymbolRefAttr>("callee"))
        if (Operation *callee = unit.symbols.lookup(name.getAttr()))
          functions.insert(callee);
      return WalkResult::advance();
    });
  return llvm::join(names, ", ");
}

/// Whether memory is as Aggregates.h has it.
static bool hasUsualLayout(Operation *op) {
  DataLayout layout = DataLayout::closest(op);
  auto order = dyn_cast_if_present<StringAttr>(layout.getEndianness());
  auto spelled = op->getParentOp()->getAttrOfType<StringAttr>(
      LLVM::LLVMDialect::getDataLayoutAttrName());
  StringRef text = spelled ? spelled.getValue() : "";
  if (!text.empty()) {
    auto own = llvm::expectedToOptional(llvm::DataLayout::parse(text));
    if (!own || own->isBigEndian() || own->getPointerSize() != 8 ||
        llvm::any_of(std::array{16U, 32U, 64U}, [&](unsigned width) {
          return own->getABIIntegerTypeAlignment(width) != width / 8;
        }))
      return false;
  }
  return layout.getTypeSize(LLVM::LLVMPointerType::get(op->getContext())) ==
             8 &&
         !(order && order.getValue() == "big");
}

bool checkSupport(Unit &unit, FunctionOpInterface function) {
  llvm::DenseSet<Type> seen;
  auto checkTypes = [&](Operation *op, TypeRange types) {
    for (Type type : types)
      if (seen.insert(type).second)
        if (std::string objection = objectionTo(type); !objection.empty())
          unit.reject(op, objection);
  };
  if (isa<LLVM::LLVMFuncOp>(function) && !hasUsualLayout(function))
    unit.reject(
        function,
        "the data layout must be little-endian, with "
        "pointers of 64 bits and integers that are aligned to their size");
  if (function == unit.outermost)
    for (auto list : function->getParentRegion()->getOps<LLVM::GlobalCtorsOp>())
      if (!list.getCtors().empty())
        unit.reject(
            list,
            "constructors of globals are not run; call them from the kernel");
  function.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (op->hasTrait<allo::ScheduleOp>())
      return WalkResult::skip();
    if (!Rules::all().find(op))
      unit.reject(op, "the interpreter does not run " +
                          listUnknownOps(unit, unit.outermost));
    else if (missesPointerVectors(op))
      unit.reject(op, "the interpreter does not run " + userOpName(op) +
                          " on a vector of pointers");
    else if (missesVectorElements(op))
      unit.reject(op, "the interpreter does not run " + userOpName(op) +
                          " on a memref of vectors");
    // Its users read a shape while they are compiled.
    if (!isa<tosa::ConstShapeOp>(op))
      checkTypes(op, op->getResultTypes());
    for (Region &region : op->getRegions())
      for (Block &block : region)
        checkTypes(op, block.getArgumentTypes());
    return unit.rejection ? WalkResult::interrupt() : WalkResult::advance();
  });
  return !unit.rejection;
}

} // namespace bittrue::interp
