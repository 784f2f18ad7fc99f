// Puts a function of plain memrefs around one whose ports hold vectors, since
// LLVM packs and pads those in ways of its own.

#include "ir/Module.h"
#include "ir/Types.h"
#include "sim/jit/Stages.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

namespace bittrue {
namespace {

VectorType vectorInPort(Type type) {
  return isa<VectorType>(type) ? cast<VectorType>(type) : vectorElementOf(type);
}

/// The type under which the worker passes a port.
Type typeOfCells(Type type) {
  VectorType vector = vectorInPort(type);
  return vector ? MemRefType::get(cellShapeOf(cast<ShapedType>(type)),
                                  vector.getElementType())
                : type;
}

MemRefType withoutLayout(Type memref) {
  return MemRefType::Builder(cast<MemRefType>(memref)).setLayout({});
}

/// Moves values between their own types and `typeOfCells`.
class PortCopier {
public:
  explicit PortCopier(func::FuncOp wrapper)
      : builder(ImplicitLocOpBuilder::atBlockBegin(wrapper.getLoc(),
                                                   wrapper.addEntryBlock())),
        zero(arith::ConstantIndexOp::create(builder, 0)),
        one(arith::ConstantIndexOp::create(builder, 1)) {}

  Value fromCells(Value cells, Type type) {
    VectorType vector = vectorInPort(type);
    if (!vector)
      return cells;
    if (type == vector)
      return read(vector, cells, {});
    Value buffer = allocateLike(withoutLayout(type), cells);
    eachVector(buffer, [&](ValueRange point) {
      memref::StoreOp::create(builder, read(vector, cells, point), buffer,
                              point);
    });
    return memref::CastOp::create(builder, type, buffer);
  }

  void copyToCells(Value value, Value cells) {
    if (isa<VectorType>(value.getType()))
      return write(value, cells, {});
    eachVector(value, [&](ValueRange point) {
      write(memref::LoadOp::create(builder, value, point), cells, point);
    });
  }

  Value toCells(Value value) {
    if (!vectorInPort(value.getType()))
      return value;
    Value cells =
        allocateLike(cast<MemRefType>(typeOfCells(value.getType())), value);
    copyToCells(value, cells);
    return cells;
  }

  ImplicitLocOpBuilder builder;

private:
  Value allocateLike(MemRefType type, Value other) {
    SmallVector<Value> sizes;
    for (int64_t axis = 0; axis < type.getRank(); ++axis)
      if (type.isDynamicDim(axis))
        sizes.push_back(memref::DimOp::create(builder, other, axis));
    return memref::AllocOp::create(builder, type, sizes);
  }

  void eachVector(Value buffer, function_ref<void(ValueRange)> body) {
    int64_t rank = cast<MemRefType>(buffer.getType()).getRank();
    SmallVector<Value> sizes;
    for (int64_t axis = 0; axis < rank; ++axis)
      sizes.push_back(memref::DimOp::create(builder, buffer, axis));
    scf::buildLoopNest(
        builder, builder.getLoc(), SmallVector<Value>(rank, zero), sizes,
        SmallVector<Value>(rank, one),
        [&](OpBuilder &, mlir::Location, ValueRange point) { body(point); });
  }

  SmallVector<Value> firstCell(Value cells, ValueRange point) {
    SmallVector<Value> indices(point);
    indices.resize(cast<MemRefType>(cells.getType()).getRank(), zero);
    return indices;
  }

  Value read(VectorType type, Value cells, ValueRange point) {
    return vector::TransferReadOp::create(
        builder, type, cells, firstCell(cells, point), std::nullopt,
        ArrayRef(SmallVector<bool>(type.getRank(), true)));
  }

  void write(Value value, Value cells, ValueRange point) {
    int64_t rank = cast<VectorType>(value.getType()).getRank();
    vector::TransferWriteOp::create(builder, value, cells,
                                    firstCell(cells, point),
                                    ArrayRef(SmallVector<bool>(rank, true)));
  }

  Value zero, one;
};

} // namespace

llvm::Error wrapVectorPorts(ModuleOp module, StringAttr name) {
  auto top = module.lookupSymbol<func::FuncOp>(name);
  FunctionType type = top.getFunctionType();
  if (llvm::none_of(type.getInputs(), vectorInPort) &&
      llvm::none_of(type.getResults(), vectorInPort))
    return llvm::Error::success();
  for (Type port : type.getInputs())
    if (vectorElementOf(port) &&
        !memref::CastOp::areCastCompatible(withoutLayout(port), port))
      return unsupported(locate(top), "the JIT takes a memref of vectors as an "
                                      "argument only if it is row-major");
  module.getContext()->loadDialect<ub::UBDialect, vector::VectorDialect>();

  SymbolTable symbols(module);
  std::ignore = symbols.renameToUnique(top, {&symbols});
  auto wrapper = func::FuncOp::create(
      top.getLoc(), name,
      type.clone(llvm::map_to_vector(type.getInputs(), typeOfCells),
                 llvm::map_to_vector(type.getResults(), typeOfCells)));
  symbols.insert(wrapper);

  PortCopier copier(wrapper);
  SmallVector<Value> arguments, results;
  for (auto [cells, port] : llvm::zip(wrapper.getArguments(), type.getInputs()))
    arguments.push_back(copier.fromCells(cells, port));
  auto call = func::CallOp::create(copier.builder, top, arguments);
  for (auto [cells, argument] : llvm::zip(wrapper.getArguments(), arguments))
    if (vectorElementOf(argument.getType()))
      copier.copyToCells(argument, cells);
  for (Value result : call.getResults())
    results.push_back(copier.toCells(result));
  func::ReturnOp::create(copier.builder, results);
  return llvm::Error::success();
}

} // namespace bittrue
