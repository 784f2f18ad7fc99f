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
  out.element(data);
  forEachItem(out, data, [&](const std::string &item) {
    out.line("$0.write($1);", stream, item);
  });
}

template <typename Access>
std::string globalStream(Emitter &out, Access op) {
  return spell("$0$1.open()", out.symbol(op.getGlobal()),
               subscripts(applyMap(op.getMap(), out.names(op.getIndices()))));
}

/// A hint letter decides the sign of a signless integer, else its type does.
void show(Emitter &out, Value value, char letter) {
  bool isSigned = out.element(value.getType(),
                              letter ? letter == 'u'
                                     : out.signedness.isTypedUnsigned(value))
                      .isSigned;
  out.line("csim::show($0, $1);", out.convert(value, value),
           isSigned ? "true" : "false");
}

void emitPrint(Emitter &out, allo::PrintOp op) {
  StringRef format = op.getFormat().value_or("");
  out.line("csim::host::print($0, $1);", stringLiteral(format), format.size());
  StringRef letters = op.getSignedness().value_or("");
  for (auto [index, value] : llvm::enumerate(op.getInput()))
    show(out, value, index < letters.size() ? letters[index] : 0);
}

void emitPrintMemref(Emitter &out, allo::PrintMemRefOp op) {
  out.line("csim::host::print(nullptr, 0);");
  show(out, op.getInput(), isMarked(op) ? 'u' : 0);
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
  table.add(emitPrint);
  table.add(emitPrintMemref);
}

} // namespace bittrue::emit
