// The families of rules, and the pieces that several of them share.
#pragma once

#include "interp/compile/Compiler.h"

#include "mlir/Dialect/Utils/ReshapeOpsUtils.h"

namespace bittrue::interp {

void addAffineRules(Rules &rules);
void addAlloRules(Rules &rules);
void addControlRules(Rules &rules);
void addIntegerRules(Rules &rules);
void addLinalgRules(Rules &rules);
void addMemRefRules(Rules &rules);
void addPackRules(Rules &rules);
void addRealRules(Rules &rules);
void addStreamRules(Rules &rules);
void addTensorRules(Rules &rules);

/// `predicate` is spelled as in the IR: `eq`, `slt`, `uge`, ...
Reg compareIntegers(Builder &builder, llvm::StringRef predicate, Reg lhs,
                    Reg rhs);
Reg exponential(Builder &builder, ElementType type, Reg value);
/// a * b + c, rounded once.
Reg multiplyAndAdd(Builder &builder, ElementType type,
                   llvm::ArrayRef<Reg> operands);

/// An op that gives its attribute `value`.
void compileConstant(Compiler &c, mlir::Operation *op);
/// One Printed of these arrays. Without a format it is that of a whole memref.
void emitPrint(Builder &b, std::optional<llvm::StringRef> format,
               llvm::ArrayRef<std::pair<Array, ElementType>> values);

/// An op whose two regions yield its results.
void compileIf(Compiler &c, mlir::Operation *op, Reg condition);
/// An op whose one region runs once and yields its results.
void compileScope(Compiler &c, mlir::Operation *op);
/// One loop per counter, the first outermost.
void compileNest(Compiler &c, mlir::ValueRange counters,
                 llvm::ArrayRef<Reg> lower, llvm::ArrayRef<Reg> upper,
                 llvm::ArrayRef<Reg> strides, Builder::Body body);

/// Adds a `memref.global` to the program with elements of `type`, and gives its
/// index; none, after rejecting `user`, if it cannot be read.
std::optional<size_t> addGlobal(Compiler &c, mlir::Operation *user,
                                llvm::StringRef name, ElementType type,
                                bool isConstant);

// The ops that `memref` and `tensor` both have.

void compileDim(Compiler &c, mlir::Operation *op);
void compileRank(Compiler &c, mlir::Operation *op);
void compileCast(Compiler &c, mlir::Operation *op);
/// Gives `result` the array, which must have the layout that its type states.
void defineAsStated(Compiler &c, mlir::Value result, const Array &source);
void compileReshape(Compiler &c, mlir::Operation *op);
void compileCollapse(Compiler &c, mlir::Operation *op,
                     llvm::ArrayRef<mlir::ReassociationIndices> groups);
void compileExpand(Compiler &c, mlir::Operation *op,
                   llvm::ArrayRef<mlir::ReassociationIndices> groups,
                   llvm::ArrayRef<mlir::OpFoldResult> shape);
/// The part of `whole` that an op with offsets, sizes and strides names.
Array sliceOf(Compiler &c, mlir::Operation *op, const Array &whole,
              const llvm::SmallBitVector &droppedAxes);

/// How messages call the FIFO that the op makes.
std::string streamName(mlir::Operation *maker);

} // namespace bittrue::interp
