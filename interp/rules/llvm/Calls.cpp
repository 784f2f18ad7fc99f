// The calls of `llvm`, and the functions without a body that lowerings and C++
// count on.
#include "interp/compile/Aggregates.h"
#include "interp/rules/Library.h"
#include "interp/rules/Rules.h"
#include "interp/rules/llvm/Llvm.h"
#include "ir/Types.h"
#include "ir/spell/Prints.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;
using namespace bittrue::semantics;

namespace bittrue::interp {
namespace {

/// The types of a call's results and operands: `p(ii)` for a pointer from two
/// integers.
std::string signatureOf(Operation *call) {
  auto letters = [](TypeRange types) {
    std::string text;
    for (Type type : types)
      text += isa<LLVM::LLVMPointerType>(type) ? 'p'
              : type.isInteger()               ? 'i'
              : type.isF32()                   ? 'f'
              : type.isF64()                   ? 'd'
                                               : '?';
    return text;
  };
  return letters(call->getResultTypes()) + '(' +
         letters(call->getOperandTypes()) + ')';
}

Reg countAt(Compiler &c, Operation *call, unsigned at) {
  return c.builder.resize(c.scalar(call->getOperand(at)), 64, false);
}

Pointer defineOnHeap(Compiler &c, Operation *call, Reg bytes) {
  Pointer made = allocateBytes(c.builder, bytes, /*isOnStack=*/false,
                               "a buffer on the heap");
  c.defineParts(call->getResult(0), made.parts());
  return made;
}

/// A memref of any rank in memory: two pointers, an offset, sizes and strides.
struct Descriptor {
  Reg field(const Sum &at) const {
    return b.agree(
        b.resize(loadBits(b, advanced(b, fields, at * (width / 8) + 16), width),
                 64, true));
  }
  Pointer start() const {
    return pointerAt(b, loadBits(b, advanced(b, fields, 8), 64));
  }

  Builder &b;
  Pointer fields;
  unsigned width;
};

void copyStrided(Compiler &c, Operation *call) {
  Builder &b = c.builder;
  unsigned width = widthOf(call->getOperand(0));
  Reg each = b.agree(countAt(c, call, 0));
  auto descriptorAt = [&](unsigned at) {
    Pointer unranked = advanced(b, pointerOf(c, call->getOperand(at)), 8);
    return Descriptor{b, pointerAt(b, loadBits(b, unranked, 64)), width};
  };
  Descriptor sides[] = {descriptorAt(1), descriptorAt(2)};
  Reg rank = b.agree(b.resize(
      loadBits(b, pointerOf(c, call->getOperand(1)), width), 64, false));
  Reg count = b.fresh(64, false), rest = b.fresh(64, false);
  b.assign(count, b.index(1));
  b.loopOver(rank, [&](ArrayRef<Reg> axis) {
    b.assign(count, b.integer<Mul>(count, sides[0].field(Sum(axis[0]) + 1)));
  });
  b.loopOver(count, [&](ArrayRef<Reg> number) {
    auto cellOf = [&](const Descriptor &side) {
      Reg cell = b.fresh(64, false);
      b.assign({cell, rest}, {side.field(0), number[0]});
      b.loopOver(rank, [&](ArrayRef<Reg> fromEnd) {
        Sum axis = Sum(rank) - fromEnd[0];
        Reg size = sides[0].field(axis), index = b.integer<RemU>(rest, size);
        Reg along = b.integer<Mul>(index, side.field(axis + rank));
        b.assign({cell, rest},
                 {b.integer<Add>(cell, along), b.integer<DivU>(rest, size)});
      });
      return advanced(b, side.start(), b.multiply(cell, each));
    };
    Pointer from = cellOf(sides[0]);
    copyBytes(b, from, cellOf(sides[1]), each, /*mayOverlap=*/true);
  });
}

bool printDescribed(Compiler &c, Operation *call, Type element) {
  Builder &b = c.builder;
  std::optional<int64_t> rank = c.scalar(call->getOperand(0)).constant();
  if (!rank || *rank < 0 || *rank > 64)
    return false;
  Descriptor memref{b, pointerOf(c, call->getOperand(1)), 64};
  Regs numbers;
  while (std::ssize(numbers) <= 2 * *rank)
    numbers.push_back(memref.field(std::ssize(numbers)));
  ElementType type = *elementTypeOf(element);
  emitPrint(
      b, std::nullopt,
      {{describedArray(b, memref.start(), numbers, type.width, false), type}});
  return true;
}

bool callLibm(Compiler &c, Operation *call, StringRef name) {
  std::string signature = signatureOf(call);
  if (signature.starts_with('f') && !name.consume_back("f"))
    return false;
  const MathFunction *function = libraryFunction(name);
  std::string operands(name == "pow" || name == "atan2" ? 2 : 1, signature[0]);
  if (!function || !StringRef("fd").contains(signature[0]) ||
      signature.substr(1) != '(' + operands + ')')
    return false;
  Value result = call->getResult(0);
  c.define(result, c.builder.math(typeOf(result), *function,
                                  c.scalars(call->getOperands())));
  return true;
}

void callFunction(Compiler &c, LLVM::CallOp op) {
  auto callee =
      c.unit.symbols.lookup<FunctionOpInterface>(op.getCallee().value_or(""));
  if (!callee)
    return c.unit.reject(op, "a call through a pointer is not supported");
  if (callee.isExternal() && callExternal(c, op, callee.getName()))
    return;
  if (op.getVarCalleeType())
    return c.unit.reject(op, "@" + callee.getName() +
                                 " takes any number of "
                                 "arguments, which is not supported");
  if (auto own = dyn_cast<LLVM::LLVMFuncOp>(*callee);
      own && own.getCConv() != op.getCConv())
    c.builder.require(c.builder.constant(1, 0), "broken-promise",
                      "has another calling convention than its function");
  size_t function = c.unit.function(callee, op);
  Regs arguments = c.flatten(op.getArgOperands());
  Regs results = c.declare(op.getResultTypes());
  c.builder.call(function, arguments, results);
  c.bind(op.getResults(), results);
}

} // namespace

bool callExternal(Compiler &c, Operation *call, StringRef name) {
  Builder &b = c.builder;
  std::string whole = name.str() + ' ' + signatureOf(call);
  if (whole == "malloc p(i)" || whole == "aligned_alloc p(ii)") {
    defineOnHeap(c, call, countAt(c, call, call->getNumOperands() - 1));
  } else if (whole == "calloc p(ii)") {
    Reg bytes = elementCount(
        b, {b.agree(countAt(c, call, 0)), b.agree(countAt(c, call, 1))});
    fillBytes(b, defineOnHeap(c, call, bytes), b.constant(8, 0), bytes);
  } else if (whole == "free (p)") {
    releaseBytes(b, pointerOf(c, call->getOperand(0)));
  } else if (whole == "memcpy p(ppi)" || whole == "memmove p(ppi)") {
    copyBytes(b, pointerOf(c, call->getOperand(1)),
              pointerOf(c, call->getOperand(0)), countAt(c, call, 2),
              name == "memmove");
    c.alias(call->getResult(0), call->getOperand(0));
  } else if (whole == "memset p(pii)") {
    fillBytes(b, pointerOf(c, call->getOperand(0)),
              b.resize(c.scalar(call->getOperand(1)), 8, false),
              countAt(c, call, 2));
    c.alias(call->getResult(0), call->getOperand(0));
  } else if (whole == "memrefCopy (ipp)") {
    copyStrided(c, call);
  } else if (whole == "abort ()" || whole == "__assert_fail (ppip)") {
    b.require(b.constant(1, 0), "assertion", "aborts the program");
  } else if (Type element = elementPrintedBy(name, call->getContext())) {
    return signatureOf(call) == "(ip)" && printDescribed(c, call, element);
  } else {
    return callLibm(c, call, name);
  }
  return true;
}

void addLlvmCallRules(Rules &rules) {
  using namespace LLVM;
  rules.add<CallOp>(callFunction);
  rules.add<AssumeOp>([](Compiler &c, AssumeOp op) {
    c.builder.require(c.scalar(op.getCond()), "broken-promise",
                      "is told what is not so");
  });
  rules.add<LLVM::Trap, UBSanTrap>([](Compiler &c, Operation *) {
    c.builder.require(c.builder.constant(1, 0), "unreachable", "is reached");
  });
  rules.addEmpty<LLVMFuncOp, ReturnOp, BrOp, CondBrOp, SwitchOp,
                 UnreachableOp>();
}

} // namespace bittrue::interp
