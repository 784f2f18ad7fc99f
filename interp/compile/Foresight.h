// What can be told of a run's integers and sizes without its data. It serves
// estimates only, so it may be wrong where the run would be undefined.
#pragma once

#include "ir/Kernel.h"

#include "mlir/IR/AffineMap.h"
#include "mlir/IR/Operation.h"

namespace bittrue::interp {

class Foresight {
public:
  using Number = std::optional<int64_t>;

  /// `usualSize` stands for a dynamic size that cannot be told.
  explicit Foresight(int64_t usualSize) : usualSize(usualSize) {}

  /// Of an integer, or of what a memref of one cell holds.
  Number number(mlir::Value value) const;
  void setNumber(mlir::Value value, Number number);
  Shape shape(mlir::Value value) const;
  void setShape(mlir::Value value, Shape shape) {
    shapes[value] = std::move(shape);
  }
  /// Gives each of `to` what is known of its twin, all at once.
  void pass(mlir::ValueRange from, mlir::ValueRange to);
  /// The least or the greatest of the map's results.
  Number extreme(mlir::AffineMap map, mlir::ValueRange operands,
                 bool isGreatest) const;

  /// Works out what the op gives, without a look into its regions.
  void follow(mlir::Operation *op);

  /// The memrefs of one cell that were written, in order.
  std::vector<mlir::Value> written;

private:
  Number compute(mlir::Operation *op) const;
  Number evaluate(mlir::AffineExpr expr, mlir::ValueRange dims,
                  mlir::ValueRange symbols) const;
  void followShapes(mlir::Operation *op);

  int64_t usualSize;
  llvm::DenseMap<mlir::Value, int64_t> numbers;
  llvm::DenseMap<mlir::Value, Shape> shapes;
};

} // namespace bittrue::interp
