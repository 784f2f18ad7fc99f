// The generated classes, and the syntax that TableGen cannot describe.
#include "ir/dialect/AlloDialect.h"

#include "mlir/IR/DialectImplementation.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace bittrue::allo {
namespace {

/// `[%i + 1, %j]`
ParseResult
parseSubscripts(OpAsmParser &parser,
                SmallVectorImpl<OpAsmParser::UnresolvedOperand> &indices,
                AffineMapAttr &map) {
  NamedAttrList unused;
  return parser.parseAffineMapOfSSAIds(indices, map, "map", unused);
}

void printSubscripts(OpAsmPrinter &printer, Operation *, ValueRange indices,
                     AffineMapAttr map) {
  printer << '[';
  printer.printAffineMapOfSSAIds(map, indices);
  printer << ']';
}

/// `(%a: type, ...) -> types { ... }`
ParseResult parseBody(OpAsmParser &parser, TypeAttr &type, Region &body) {
  SmallVector<OpAsmParser::Argument> arguments;
  SmallVector<Type> results;
  if (parser.parseArgumentList(arguments, AsmParser::Delimiter::Paren,
                               /*allowType=*/true) ||
      parser.parseOptionalArrowTypeList(results) ||
      parser.parseRegion(body, arguments))
    return failure();
  type = TypeAttr::get(
      parser.getBuilder().getFunctionType(body.getArgumentTypes(), results));
  return success();
}

void printBody(OpAsmPrinter &printer, Operation *, TypeAttr type,
               Region &body) {
  printer << '(';
  llvm::interleaveComma(body.getArguments(), printer, [&](BlockArgument arg) {
    printer.printRegionArgument(arg);
  });
  printer << ')';
  printer.printOptionalArrowTypeList(
      cast<FunctionType>(type.getValue()).getResults());
  printer << ' ';
  printer.printRegion(body, /*printEntryBlockArgs=*/false);
}

} // namespace
} // namespace bittrue::allo

#include "ir/dialect/dialect-defs.inc"
#include "ir/dialect/enum-defs.inc"

#define GET_TYPEDEF_CLASSES
#include "ir/dialect/typedef-defs.inc"

#define GET_OP_CLASSES
#include "ir/dialect/op-defs.inc"

void bittrue::allo::AlloDialect::initialize() {
  addTypes<
#define GET_TYPEDEF_LIST
#include "ir/dialect/typedef-defs.inc"
      >();
  addOperations<
#define GET_OP_LIST
#include "ir/dialect/op-defs.inc"
      >();
}
