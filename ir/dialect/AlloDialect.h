// The dialect of HeteroCL and Allo. Loading maps `hcl.` onto `allo.`, so there
// is one set of classes. The .td files beside this one give each op's meaning.
#pragma once

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace bittrue::allo {

/// The bits of a number or a struct, `index` having 64; 0 for any other type.
unsigned bitWidthOf(mlir::Type type);

mlir::LogicalResult verifyScheduleOp(mlir::Operation *op);

/// The trait of ops that have no effect on values. Only such ops use their
/// results, so an engine skips whatever `hasTrait<allo::ScheduleOp>()`.
template <typename Op>
class ScheduleOp : public mlir::OpTrait::TraitBase<Op, ScheduleOp> {
public:
  static mlir::LogicalResult verifyTrait(mlir::Operation *op) {
    return verifyScheduleOp(op);
  }
};

} // namespace bittrue::allo

#include "ir/dialect/dialect-decls.inc"
#include "ir/dialect/enum-decls.inc"

#define GET_TYPEDEF_CLASSES
#include "ir/dialect/typedef-decls.inc"

#define GET_OP_CLASSES
#include "ir/dialect/op-decls.inc"
