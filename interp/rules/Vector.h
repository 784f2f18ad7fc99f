// What the rules of `vector` share. Compiler.h says how a vector is held.
#pragma once

#include "interp/compile/Compiler.h"

namespace bittrue::interp {

void addVectorMaskRules(Rules &rules);
void addVectorMemoryRules(Rules &rules);
void addVectorReductionRules(Rules &rules);
void addVectorShapeRules(Rules &rules);

/// The indices of one element.
using Point = llvm::ArrayRef<Reg>;

/// Runs `body` at each point in row-major order, and counts a step for each.
inline void eachElement(Builder &b, llvm::ArrayRef<Reg> sizes,
                        llvm::function_ref<void(Point)> body) {
  b.loopOver(sizes, [&](Point point) {
    b.countOp();
    body(point);
  });
}

inline Reg elementAt(Builder &b, const Array &vector, Point point) {
  return load(b, vector, asSums(point));
}

/// Defines a vector, or a scalar, by what `element` gives for each point.
void defineElements(Compiler &c, mlir::Value result,
                    llvm::function_ref<Reg(Point)> element);
/// A vector as it is, and a scalar as a vector without axes.
Array asVector(Compiler &c, mlir::Value value);
/// The mask of the `vector.mask` that holds the op, if one does.
std::optional<Array> maskAround(Compiler &c, mlir::Operation *op);

/// Gives `to` the bits of `from`, in which the first element is the lowest.
/// Both are rows of as many bits.
void regroupBits(Builder &b, const Array &from, const Array &to);

// For the rules of memrefs, whose elements may be numbers or vectors.

void loadElement(Compiler &c, mlir::Value result, mlir::Value memref,
                 llvm::ArrayRef<Sum> indices);
void storeElement(Compiler &c, mlir::Value value, mlir::Value memref,
                  llvm::ArrayRef<Sum> indices);
/// Applies a rule that reaches no cell, and to which the sizes, strides and
/// offsets of the op's first operand and result count whole elements.
void applyToLayout(Compiler &c, mlir::Operation *op, Builder::Body rule);

/// The rule under `applyToLayout`.
auto onLayout(auto rule) {
  return [rule](Compiler &c, auto op) {
    applyToLayout(c, op, [&] { rule(c, op); });
  };
}

} // namespace bittrue::interp
