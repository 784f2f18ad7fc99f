// The rewrite patterns of the dialect, one file for each family of ops.
#pragma once

#include "ir/ElementType.h"
#include "ir/dialect/AlloDialect.h"
#include "sim/jit/dialect/BitBuilder.h"

#include "mlir/IR/PatternMatch.h"

namespace bittrue::lowering {

/// How each `int_to_fixed` and print reads its operands. That depends on the
/// marks of other ops, so it is settled before any op is rewritten.
using Readings =
    llvm::DenseMap<mlir::Operation *, llvm::SmallVector<ElementType, 1>>;

class RuntimeCalls;

/// Adds a pattern that replaces each `Op` by what `lower(op, builder)` builds:
/// the result, the bits of a scalar result, or nothing.
template <typename Op, typename Lower>
void addLowering(mlir::RewritePatternSet &patterns, Lower lower) {
  struct Pattern : mlir::OpRewritePattern<Op> {
    Pattern(mlir::MLIRContext *context, Lower lower)
        : mlir::OpRewritePattern<Op>(context), lower(lower) {}

    mlir::LogicalResult
    matchAndRewrite(Op op, mlir::PatternRewriter &rewriter) const override {
      BitBuilder builder(op);
      if constexpr (Op::template hasTrait<mlir::OpTrait::ZeroResults>()) {
        lower(op, builder);
        rewriter.eraseOp(op);
      } else {
        mlir::Value result = lower(op, builder);
        rewriter.replaceOp(op, builder.fromBits(result, op.getType()));
      }
      return mlir::success();
    }

    Lower lower;
  };
  patterns.add<Pattern>(patterns.getContext(), lower);
}

void addFixedPointPatterns(mlir::RewritePatternSet &patterns,
                           const Readings &readings,
                           mlir::SymbolTableCollection &symbols);
void addFloatCastPatterns(mlir::RewritePatternSet &patterns);
/// Bits, slices, structs and logic.
void addBitPatterns(mlir::RewritePatternSet &patterns);
/// Streams and prints.
void addRuntimePatterns(mlir::RewritePatternSet &patterns,
                        const Readings &readings, RuntimeCalls &calls);

/// Turns the calls of each `dataflow` function into tasks of the runtime.
void spawnDataflowCalls(mlir::ModuleOp module, RuntimeCalls &calls);

/// Builds loops that call `visit` with the subscripts of each element of the
/// buffer or static tensor, in row-major order.
void forEachElement(BitBuilder &builder, mlir::Value array,
                    llvm::function_ref<void(mlir::ValueRange)> visit);

} // namespace bittrue::lowering
