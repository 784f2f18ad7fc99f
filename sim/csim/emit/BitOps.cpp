// Bits, slices, logic and structs. A struct is an `ap_uint` of its fields.
#include "ir/dialect/AlloDialect.h"
#include "sim/csim/emit/Emitter.h"

#include "mlir/IR/Operation.h"

using namespace mlir;

namespace bittrue::emit {
namespace {

/// `$0` is the width of the first operand, and the operands follow.
constexpr std::pair<const char *, const char *> bitPatterns[] = {
    {"allo.get_bit", "csim::slice<$0>($1, $2, $2)"},
    {"allo.set_bit", "csim::withSlice<$0>($1, $2, $2, $3)"},
    {"allo.get_slice", "csim::slice<$0>($1, $2, $3)"},
    {"allo.set_slice", "csim::withSlice<$0>($1, $2, $3, $4)"},
    {"allo.bit_reverse", "csim::reversed<$0>($1)"},
    {"allo.int_to_struct", "$1"}};

void emitPattern(Emitter &out, Operation *op, const char *pattern) {
  Texts parts = {std::to_string(out.element(op->getOperand(0)).width)};
  llvm::append_range(parts, out.names(op->getOperands()));
  // The value of a slice is extended with zeros.
  if (auto set = dyn_cast<allo::SetIntSliceOp>(op))
    parts.back() = out.as(set.getVal(), /*isSigned=*/false);
  out.define(op->getResult(0), spellWith(pattern, parts));
}

OpTable::Handler logical(const char *joint, const char *empty) {
  return [=](Emitter &out, Operation *op) {
    Texts tests = out.names(op->getOperands());
    for (std::string &test : tests)
      test += " != 0";
    out.define(op->getResult(0),
               tests.empty() ? empty : llvm::join(tests, joint));
  };
}

/// Runs regions for as long as they yield `neutral`.
OpTable::Handler shortCircuit(const char *neutral) {
  return [neutral](Emitter &out, Operation *op) {
    Value result = op->getResult(0);
    out.define(result, neutral);
    for (Region &region : op->getRegions()) {
      out.open(spell("if ($0 == $1)", out.name(result), neutral));
      out.assign(result, out.emitBody(region.front()));
      out.close();
    }
  };
}

std::string fieldOf(Emitter &out, Value packed, size_t field) {
  auto type = cast<allo::StructType>(packed.getType());
  return spell("$0.range($1, $2)", out.name(packed),
               type.getOffset(field + 1) - 1, type.getOffset(field));
}

void emitConstruct(Emitter &out, allo::StructConstructOp op) {
  out.define(op.getResult(), "0");
  for (auto [field, value] : llvm::enumerate(op.getInput()))
    out.line("$0 = $1;", fieldOf(out, op.getResult(), field),
             toBits(out.element(value), out.name(value)));
}

void emitField(Emitter &out, allo::StructGetOp op) {
  out.define(op.getResult(),
             fromBits(out.element(op.getResult()),
                      fieldOf(out, op.getInput(), op.getIndex())));
}

} // namespace

void addBitOps(OpTable &table) {
  for (auto [name, pattern] : bitPatterns)
    table.add(name, [pattern](Emitter &out, Operation *op) {
      emitPattern(out, op, pattern);
    });
  table.add("allo.logical_and", logical(" && ", "1"));
  table.add("allo.logical_or", logical(" || ", "0"));
  table.add("allo.and", shortCircuit("1"));
  table.add("allo.or", shortCircuit("0"));
  table.add(emitConstruct);
  table.add(emitField);
  // The handle stands for every schedule op.
  table.ignore({"allo.yield", "allo.create_op_handle"});
}

} // namespace bittrue::emit
