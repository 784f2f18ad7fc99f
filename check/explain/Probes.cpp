#include "check/explain/Probes.h"

#include "ir/Types.h"
#include "ir/dialect/AlloDialect.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

#include "llvm/Support/Regex.h"

using namespace mlir;

namespace bittrue {

Kernel withProbes(const Kernel &kernel, ArrayRef<Probe> probes) {
  std::shared_ptr<Module> copy = kernel.module->clone();
  ModuleOp module = copy->op();
  module.getContext()
      ->loadDialect<allo::AlloDialect, arith::ArithDialect,
                    memref::MemRefDialect, scf::SCFDialect>();
  // Of several ops in one place, the last gives the value.
  std::map<std::pair<unsigned, unsigned>, Operation *> places;
  module.walk([&](Operation *op) {
    Type type = op->getNumResults() ? op->getResult(0).getType() : nullptr;
    if (type && elementTypeOf(type) &&
        !isa<ShapedType, allo::StreamType, allo::StructType>(type))
      places[{locate(op).line, locate(op).column}] =
          places[{locate(op).line, 0}] = op;
  });

  ImplicitLocOpBuilder builder(UnknownLoc::get(module.getContext()),
                               module.getContext());
  auto type = MemRefType::get({std::ssize(probes)}, builder.getI64Type());
  auto zeros = DenseElementsAttr::get(
      RankedTensorType::get(type.getShape(), type.getElementType()),
      int64_t{0});
  StringAttr counts = SymbolTable(module).insert(
      memref::GlobalOp::create(builder, "executions",
                               builder.getStringAttr("private"), type, zeros,
                               false, nullptr),
      module.getBody()->begin());

  for (auto [index, probe] : llvm::enumerate(probes)) {
    Operation *op = places[{probe.location.line, probe.location.column}];
    op = op ? op : places[{probe.location.line, 0}];
    if (!op)
      continue;
    builder.setInsertionPointAfter(op);
    auto number = [&](uint64_t value) {
      return arith::ConstantIntOp::create(builder, value, 64);
    };
    Value table = memref::GetGlobalOp::create(builder, type, counts);
    Value slot = arith::ConstantIndexOp::create(builder, index);
    // A load and a store would race in a parallel loop.
    Value count = memref::AtomicRMWOp::create(
        builder, arith::AtomicRMWKind::addi, number(1), table, slot);
    Value hasBegun = arith::CmpIOp::create(builder, arith::CmpIPredicate::sge,
                                           count, number(probe.from));
    Value goesOn = arith::CmpIOp::create(builder, arith::CmpIPredicate::slt,
                                         count, number(probe.to));
    builder.setInsertionPointToStart(
        scf::IfOp::create(builder,
                          arith::AndIOp::create(builder, hasBegun, goesOn))
            .thenBlock());
    allo::PrintOp::create(builder, op->getResult(0),
                          builder.getStringAttr(probe.tag), nullptr);
  }
  Kernel probed = kernel;
  probed.module = std::move(copy);
  return probed;
}

llvm::Expected<std::string> withProbes(StringRef cpp, ArrayRef<Probe> probes,
                                       const std::set<unsigned> &valueLines) {
  static const llvm::Regex definition(
      "^([[:space:]]*[A-Za-z_][A-Za-z0-9_<>, :]* ([A-Za-z_][A-Za-z0-9_]*) = "
      "[^;]*;)[[:space:]]*// L([0-9]+)");
  SmallVector<std::string> lines(llvm::split(cpp, '\n'));
  // For a line of the IR, the last statement that defines a variable.
  std::map<unsigned, size_t> statements;
  SmallVector<StringRef> parts;
  for (auto [index, line] : llvm::enumerate(lines))
    if (unsigned number = 0;
        definition.match(line, &parts) && !parts[3].getAsInteger(10, number))
      statements[number] = index;
  if (statements.empty())
    return couldNotRun({}, "the C++ has no `// L12` comments");
  size_t known = llvm::count_if(statements, [&](const auto &each) {
    return valueLines.contains(each.first);
  });
  if (known * 10 < statements.size() * 9)
    return couldNotRun(
        {}, "the `// L12` comments of the C++ are not lines of this IR");

  for (const Probe &probe : probes)
    if (auto found = statements.find(probe.location.line);
        found != statements.end() &&
        definition.match(lines[found->second], &parts))
      lines[found->second] =
          llvm::formatv("{0} {{ static long csim_count; csim::probe(\"{1}\", "
                        "csim_count++, {2}, {3}, {4}); }",
                        parts[1], probe.tag, probe.from, probe.to, parts[2])
              .str();
  return llvm::join(lines, "\n");
}

} // namespace bittrue
