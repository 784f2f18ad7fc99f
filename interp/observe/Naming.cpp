#include "interp/observe/Naming.h"

#include "ir/Signedness.h"
#include "ir/dialect/AlloDialect.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace mlir;

namespace bittrue::interp {

TracedOp Namer::describe(Operation *op, TracedOp::Kind kind) {
  TracedOp traced{kind, userOpName(op), locate(op), sourceLocation(op)};
  if (auto compare = dyn_cast<arith::CmpIOp>(op))
    traced.name += " " + stringifyEnum(compare.getPredicate()).str();
  if (auto compare = dyn_cast<allo::CmpFixedOp>(op))
    traced.name += " " + stringifyEnum(compare.getPredicate()).str();
  if (Value buffer = accessedBuffer(op))
    traced.label = bufferName(buffer);
  else if (auto callee = op->getAttrOfType<FlatSymbolRefAttr>("callee"))
    traced.label = callee.getValue();
  else if (auto name = op->getAttrOfType<StringAttr>("name"))
    traced.label = name.str();
  return traced;
}

std::string Namer::counterName(Operation *loop, Value counter) {
  if (auto name = loop->getAttrOfType<StringAttr>("loop_name"))
    return name.str();
  Location place = locate(counter.getLoc());
  if (lines.empty())
    source.split(lines, '\n');
  StringRef text = place.line - 1 < lines.size()
                       ? lines[place.line - 1].substr(place.column - 1)
                       : "";
  if (!text.starts_with("%"))
    return "the counter of line " + std::to_string(place.line);
  return text
      .take_until([](char each) { return StringRef(" =:,)").contains(each); })
      .str();
}

} // namespace bittrue::interp
