// The streams of the `hcl`/`allo` dialect. A stream's register holds its
// number.
#include "interp/rules/Rules.h"
#include "ir/dialect/AlloDialect.h"

#include "mlir/IR/Operation.h"

using namespace mlir;

namespace bittrue::interp {
namespace {

/// The site of a wait names the function that waits.
uint32_t waitSite(Compiler &c, Operation *op) {
  return c.builder.site("",
                        "@" + op->getParentOfType<func::FuncOp>().getName());
}

void put(Compiler &c, Operation *op, Reg stream, Value data) {
  Array item = isa<ShapedType>(data.getType()) ? clone(c.builder, c.array(data))
                                               : box(c.builder, c.scalar(data));
  c.builder.emit({.run = handlers::put(),
                  .a = stream.offset,
                  .b = item.buffer.offset,
                  .site = waitSite(c, op)});
}

void get(Compiler &c, Operation *op, Reg stream) {
  Builder &b = c.builder;
  Value result = op->getResult(0);
  Reg item = b.handle();
  b.emit({.run = handlers::get(),
          .result = item.offset,
          .a = stream.offset,
          .site = waitSite(c, op)});
  auto shaped = dyn_cast<ShapedType>(result.getType());
  Regs sizes = shaped ? c.sizes(shaped, {}) : Regs();
  Array array{item, b.index(0), sizes, denseStrides(b, sizes), widthOf(result)};
  if (shaped)
    c.define(result, array);
  else
    c.define(result, load(b, array, {}));
}

/// The stream that the op picks from a global array of them.
template <class Op>
Reg pick(Compiler &c, Op op) {
  Builder &b = c.builder;
  auto global = c.unit.symbols.lookup<allo::StreamGlobalOp>(op.getGlobal());
  Sum number;
  for (auto [size, index] :
       llvm::zip(global.getShape(),
                 c.apply(op.getMap(), c.scalars(op.getIndices())))) {
    b.require(b.integer<semantics::LessU>(b.evaluate(index), size),
              "out-of-bounds",
              "picks a stream outside '" + global.getSymName() + "'");
    number = number * size + index;
  }
  return b.evaluate(number + static_cast<int64_t>(c.unit.indices.at(global)));
}

} // namespace

std::string streamName(Operation *maker) {
  auto name = maker->getAttrOfType<StringAttr>("name");
  return name ? "the stream '" + name.str() + "'"
              : "the stream made in line " + std::to_string(locate(maker).line);
}

void addStreamRules(Rules &rules) {
  rules.add<allo::StreamConstructOp>(
      [](Compiler &c, allo::StreamConstructOp op) {
        c.define(op, c.builder.fresh(64, /*isVarying=*/false));
        c.builder.emit({.run = handlers::makeStreams(),
                        .result = c.scalar(op).offset,
                        .site = c.builder.site("", streamName(op)),
                        .k = {op.getType().getDepth(), 1}});
      });
  rules.add<allo::StreamPutOp>([](Compiler &c, allo::StreamPutOp op) {
    put(c, op, c.scalar(op.getStream()), op.getData());
  });
  rules.add<allo::StreamGetOp>([](Compiler &c, allo::StreamGetOp op) {
    get(c, op, c.scalar(op.getStream()));
  });
  rules.add<allo::GlobalStreamPutOp>(
      [](Compiler &c, allo::GlobalStreamPutOp op) {
        put(c, op, pick(c, op), op.getData());
      });
  rules.add<allo::GlobalStreamGetOp>(
      [](Compiler &c, allo::GlobalStreamGetOp op) { get(c, op, pick(c, op)); });
  rules.addEmpty<allo::StreamGlobalOp>();
}

} // namespace bittrue::interp
