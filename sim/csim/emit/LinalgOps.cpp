// The `linalg` dialect on buffers. Every structured op, named or generic, is a
// nest of loops around its own body.
#include "sim/csim/emit/Emitter.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace mlir;

namespace bittrue::emit {
namespace {

void emitStructured(Emitter &out, Operation *operation) {
  auto op = cast<linalg::LinalgOp>(operation);
  Texts sizes;
  for (Value operand : op->getOperands())
    if (isa<MemRefType>(operand.getType()))
      llvm::append_range(sizes, out.sizes(operand));
  out.forEach(applyMap(op.getShapesToLoopsMap(), sizes), [&](const Texts &at) {
    auto access = [&](OpOperand &operand) {
      if (!isa<MemRefType>(operand.get().getType()))
        return out.name(operand.get());
      return out.cell(operand.get(),
                      applyMap(op.getMatchingIndexingMap(&operand), at));
    };
    for (OpOperand *operand : op.getOpOperandsMatchingBBargs())
      if (Value value = op.getMatchingBlockArgument(operand);
          !value.use_empty())
        out.define(value, access(*operand));
    Texts outer = std::exchange(out.frame.linalgIndices, at);
    ValueRange results = out.emitBody(*op.getBlock());
    out.frame.linalgIndices = std::move(outer);
    for (auto [target, value] : llvm::zip(op.getDpsInitsMutable(), results))
      out.line("$0 = $1;", access(target), out.name(value));
  });
}

/// exp(x - max) over the sum of those, with every step rounded.
void emitSoftmax(Emitter &out, linalg::SoftmaxOp op) {
  Value input = op.getInput(), output = op.getOutput();
  if (!out.element(input).isFloat() ||
      out.element(input) != out.element(output))
    return out.fail("supports 'linalg.softmax' only on one float type");
  std::string type = out.elementName(input);
  const char *suffix = type == "double" ? "" : "f";
  Texts rows = out.sizes(input);
  std::string length = rows[op.getDimension()];
  rows.erase(rows.begin() + op.getDimension());
  out.forEach(rows, [&](const Texts &row) {
    std::string largest = out.fresh("largest"), sum = out.fresh("sum");
    auto along = [&](StringRef statement) {
      out.forEach(length, [&](const Texts &index) {
        Texts at = row;
        at.insert(at.begin() + op.getDimension(), index.front());
        out.line(statement, out.cell(input, at), out.cell(output, at), largest,
                 sum, type, suffix);
      });
    };
    out.line("$0 $1 = -__builtin_inf(), $2 = 0;", type, largest, sum);
    along("$2 = csim::maxNumber($2, $0);");
    along("$1 = __builtin_exp$5($4($0 - $2));");
    along("$3 = $3 + $1;");
    along("$1 = $1 / $3;");
  });
}

} // namespace

void addLinalgOps(OpTable &table) {
  table.add("linalg.generic", emitStructured);
  table.add(emitSoftmax);
  table.add(+[](Emitter &out, linalg::IndexOp op) {
    out.define(op.getResult(), out.frame.linalgIndices[op.getDim()]);
  });
  table.ignore({"linalg.yield"});
}

} // namespace bittrue::emit
