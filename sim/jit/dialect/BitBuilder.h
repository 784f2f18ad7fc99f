// Builds arith ops on the integers that hold the bits of any scalar.
#pragma once

#include "mlir/Dialect/Arith/IR/Arith.h"

namespace bittrue::lowering {

/// The width of a number or a struct.
unsigned widthOf(mlir::Value value);

class BitBuilder : public mlir::ImplicitLocOpBuilder {
public:
  /// Inserts before `op`, at its location.
  explicit BitBuilder(mlir::Operation *op)
      : ImplicitLocOpBuilder(op->getLoc(), op) {}

  template <typename Op, typename... Operands>
  mlir::Value make(Operands... operands) {
    return Op::create(*this, operands...);
  }

  /// Between a scalar and the signless integer of its bits. Casts of the
  /// dialect's types vanish once those types are replaced.
  mlir::Value toBits(mlir::Value scalar);
  mlir::Value fromBits(mlir::Value bits, mlir::Type type);

  /// `number`, wrapped to the width.
  mlir::Value constant(unsigned width, int64_t number);
  mlir::Value constantLike(mlir::Value model, int64_t number) {
    return constant(widthOf(model), number);
  }
  mlir::Value compare(mlir::arith::CmpIPredicate predicate, mlir::Value bits,
                      int64_t number);

  /// Truncates, or extends by the sign.
  mlir::Value resize(mlir::Value bits, unsigned width, bool isSigned = false);
  /// `bits` times 2^exponent, floored and wrapped to the width.
  mlir::Value scale(mlir::Value bits, int exponent, unsigned width,
                    bool isSigned = false);
};

} // namespace bittrue::lowering
