// What the rules of the `llvm` dialect share. Integer.cpp and Real.cpp have the
// ops that mean what one of `arith` or `math` does, and compile/Aggregates.h
// says how pointers and structs are held.
#pragma once

#include "interp/compile/Compiler.h"
#include "interp/compile/Pointer.h"

namespace bittrue::interp {

void addLlvmCallRules(Rules &rules);
void addLlvmGlobalRules(Rules &rules);
void addLlvmIntegerRules(Rules &rules);
void addLlvmMemoryRules(Rules &rules);
void addLlvmValueRules(Rules &rules);
void addLlvmVectorRules(Rules &rules);

inline Pointer pointerOf(Compiler &c, mlir::Value value) {
  return Pointer::of(c.parts(value));
}
/// The registers that a value of any type has as a member of an aggregate.
Regs memberParts(Compiler &c, mlir::Value value);

/// Makes the result poison if the op promises `nneg` of a negative operand.
void keepSignPromise(Compiler &c, mlir::Operation *op);

/// Defines `to` if the cast is one that a lowering to `llvm` leaves behind, and
/// says whether it is.
bool castAcrossLowering(Compiler &c, mlir::Value from, mlir::Value to);

/// Compiles a call of a function without a body, and says whether that is
/// known.
bool callExternal(Compiler &c, mlir::Operation *call, llvm::StringRef name);

/// The array of a memref's descriptor. `numbers` are its offset, its sizes and
/// its strides.
Array describedArray(Builder &b, Pointer start, llvm::ArrayRef<Reg> numbers,
                     unsigned width, bool isAtStart);

} // namespace bittrue::interp
