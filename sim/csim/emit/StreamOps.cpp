// What goes out of a function other than by its ports: streams and prints.
#include "ir/dialect/AlloDialect.h"
#include "sim/csim/emit/Emitter.h"

#include "mlir/IR/Operation.h"

using namespace mlir;

namespace bittrue::emit {
namespace {

/// Calls `visit` with a scalar, or with each cell of a buffer.
void forEachItem(Emitter &out, Value value,
                 function_ref<void(const std::string &)> visit) {
  if (!isa<MemRefType>(value.getType()))
    return visit(out.name(value));
  out.forEach(out.sizes(value),
              [&](const Texts &indices) { visit(out.cell(value, indices)); });
}

void get(Emitter &out, const std::string &stream, Value result) {
  if (!isa<MemRefType>(result.getType()))
    return out.define(result, stream + ".read()");
  out.allocate(result);
  forEachItem(out, result, [&](const std::string &cell) {
    out.line("$0 = $1.read();", cell, stream);
  });
}

void put(Emitter &out, const std::string &stream, Value data) {
  forEachItem(out, data, [&](const std::string &item) {
    out.line("$0.write($1);", stream, item);
  });
}

template <typename Access>
std::string globalStream(Emitter &out, Access op) {
  return spell("$0$1.open()", out.symbol(op.getGlobal()),
               subscripts(applyMap(op.getMap(), out.names(op.getIndices()))));
}

void print(Emitter &out, Operation *op, std::optional<StringRef> format) {
  out.line("csim::host::print($0, $1);",
           format ? stringLiteral(*format) : "nullptr",
           format.value_or("").size());
  for (OpOperand &operand : op->getOpOperands())
    out.line("csim::show($0, $1);", out.convert(operand.get(), operand.get()),
             out.signedness.printedType(operand).isSigned ? "true" : "false");
}

} // namespace

void addStreamOps(OpTable &table) {
  table.add(+[](Emitter &out, allo::StreamConstructOp op) {
    out.define(op.getResult(), out.type(op.getResult()) + "().open()");
  });
  table.add(+[](Emitter &out, allo::StreamGetOp op) {
    get(out, out.name(op.getStream()), op.getResult());
  });
  table.add(+[](Emitter &out, allo::StreamPutOp op) {
    put(out, out.name(op.getStream()), op.getData());
  });
  table.add(+[](Emitter &out, allo::GlobalStreamGetOp op) {
    get(out, globalStream(out, op), op.getResult());
  });
  table.add(+[](Emitter &out, allo::GlobalStreamPutOp op) {
    put(out, globalStream(out, op), op.getData());
  });
  table.ignore({"allo.stream_global"});
  table.add(+[](Emitter &out, allo::PrintOp op) {
    print(out, op, op.getFormatOrDefault());
  });
  table.add(+[](Emitter &out, allo::PrintMemRefOp op) {
    print(out, op, std::nullopt);
  });
}

} // namespace bittrue::emit
