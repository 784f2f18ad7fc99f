// The ops of `llvm` that make values and move them: constants, members, selects
// and casts.
#include "interp/compile/Aggregates.h"
#include "interp/rules/Rules.h"
#include "interp/rules/Vector.h"
#include "interp/rules/llvm/Llvm.h"
#include "ir/Types.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace mlir;

namespace bittrue::interp {

Regs memberParts(Compiler &c, Value value) {
  return isAggregate(value.getType())       ? c.parts(value)
         : isa<VectorType>(value.getType()) ? c.flatten(value)
                                            : Regs{c.scalar(value)};
}

namespace {

/// Defines the result with `number(width)` for each number in it.
void defineFilled(Compiler &c, Value result,
                  llvm::function_ref<Reg(unsigned)> number) {
  Builder &b = c.builder;
  if (auto vector = dyn_cast<VectorType>(result.getType());
      vector && !isAggregate(vector))
    return c.define(result,
                    splat(b, number(widthOf(result)), c.sizes(vector, {})));
  llvm::SmallDenseMap<Type, Reg> made;
  Regs parts;
  eachLeaf(result.getType(), [&](Type leaf, uint64_t) {
    auto [entry, isNew] = made.try_emplace(leaf);
    if (isNew) {
      entry->second =
          number(isAggregate(leaf) ? 64 : elementTypeOf(leaf)->width);
      if (auto vector = dyn_cast<VectorType>(leaf))
        entry->second =
            clone(b, splat(b, entry->second, c.sizes(vector, {}))).buffer;
    }
    parts.append(countParts(leaf), entry->second);
  });
  c.bind(result, parts);
}

/// An n-D vector has become arrays of rows, and a 0-D one a row of one.
void constantOfLlvm(Compiler &c, LLVM::ConstantOp op) {
  auto dense = dyn_cast<DenseIntOrFPElementsAttr>(op.getValue());
  if (!dense && !isAggregate(op.getType()))
    return compileConstant(c, op);
  std::optional<Tensor> cells;
  if (dense)
    cells = readElements(dense, *elementTypeOf(dense.getType()));
  Regs parts;
  size_t next = 0;
  eachLeaf(op.getType(), [&](Type leaf, uint64_t) {
    auto vector = dyn_cast<VectorType>(leaf);
    size_t count = vector ? vector.getNumElements() : 1;
    if (!cells || isAggregate(leaf) || next + count > cells->size())
      return cells.reset();
    Tensor row(*elementTypeOf(leaf), static_cast<int64_t>(count));
    for (size_t at = 0; at < count; ++at)
      row.setBits(at, cells->bits(next++));
    parts.push_back(vector ? constantArray(c.builder, row).buffer
                           : c.builder.constant(row.type().width, row.bits(0)));
  });
  if (!cells)
    return c.unit.reject(op, "only constants of numbers are supported");
  c.bind(op.getResult(), parts);
}

void extractMember(Compiler &c, LLVM::ExtractValueOp op) {
  Member member = memberAt(op.getContainer().getType(), op.getPosition());
  c.bind(op.getResult(),
         ArrayRef(c.parts(op.getContainer())).drop_front(member.firstPart));
}

void insertMember(Compiler &c, LLVM::InsertValueOp op) {
  Regs parts = c.parts(op.getContainer());
  llvm::copy(memberParts(c, op.getValue()),
             parts.begin() +
                 memberAt(op.getType(), op.getPosition()).firstPart);
  c.defineParts(op, parts);
}

void selectValue(Compiler &c, LLVM::SelectOp op) {
  Builder &b = c.builder;
  Reg condition = c.scalar(op.getCondition());
  Value first = op.getTrueValue(), second = op.getFalseValue();
  if (!isAggregate(op.getType()))
    return c.define(op, b.select(condition, c.scalar(first), c.scalar(second)));
  Regs result;
  if (holdsBuffer(op.getType())) {
    result = c.declare(op.getType());
    b.branch(
        b.agree(condition), [&] { b.assign(result, c.flatten(first)); },
        [&] { b.assign(result, c.flatten(second)); });
  } else {
    for (auto [x, y] : llvm::zip(c.parts(first), c.parts(second)))
      result.push_back(x.offset == y.offset ? x : b.select(condition, x, y));
  }
  c.defineParts(op, result);
}

void freezeValue(Compiler &c, LLVM::FreezeOp op) {
  if (!isAggregate(op.getType()))
    return c.define(op, freeze(c.builder, c.scalar(op.getVal())));
  if (holdsBuffer(op.getType()))
    return c.unit.reject(op, "vectors within a value cannot be frozen");
  c.defineParts(op, llvm::map_to_vector<4>(c.parts(op.getVal()), [&](Reg part) {
                  return freeze(c.builder, part);
                }));
}

void reinterpretValue(Compiler &c, LLVM::BitcastOp op) {
  Builder &b = c.builder;
  Value source = op.getArg();
  if (isAggregate(op.getType()) ||
      (!isa<VectorType>(op.getType()) && !isa<VectorType>(source.getType())))
    return c.alias(op, source);
  Array from = inOneRow(b, asVector(c, source));
  if (isa<VectorType>(op.getType()))
    return regroupBits(b, from, c.defineVector(op));
  Array cell = allocate(b, b.index(1), widthOf(op), /*isPrivate=*/true);
  regroupBits(b, from, cell);
  c.define(op, load(b, cell, Sum(0)));
}

} // namespace

void addLlvmValueRules(Rules &rules) {
  using namespace LLVM;
  rules.add<ConstantOp>(constantOfLlvm);
  rules.add<ZeroOp>([](Compiler &c, ZeroOp op) {
    defineFilled(c, op,
                 [&](unsigned width) { return c.builder.constant(width, 0); });
  });
  rules.add<PoisonOp>([](Compiler &c, PoisonOp op) {
    uint32_t site = c.builder.site("poison", "has no value");
    defineFilled(c, op,
                 [&](unsigned width) { return c.builder.poison(width, site); });
  });
  rules.add<UndefOp>([](Compiler &c, UndefOp op) {
    defineFilled(c, op, [&](unsigned width) {
      return unknownValue(c.builder, width, "undef");
    });
  });
  rules.add<ExtractValueOp>(extractMember);
  rules.add<InsertValueOp>(insertMember);
  rules.addElementwise<SelectOp>(selectValue);
  rules.addElementwise<FreezeOp>(freezeValue);
  rules.add<BitcastOp>(reinterpretValue);
  rules.add<AddrSpaceCastOp, ExpectOp>([](Compiler &c, Operation *op) {
    c.alias(op->getResult(0), op->getOperand(0));
  });
  rules.add<IsConstantOp>([](Compiler &c, IsConstantOp op) {
    c.define(op, c.builder.constant(1, 0));
  });
  rules.addElementwise<PtrToIntOp>([](Compiler &c, PtrToIntOp op) {
    Reg address = addressOf(c.builder, pointerOf(c, op.getArg()));
    c.define(op, c.builder.resize(address, widthOf(op), false));
  });
  rules.addElementwise<IntToPtrOp>([](Compiler &c, IntToPtrOp op) {
    Reg address = c.builder.resize(c.scalar(op.getArg()), 64, false);
    c.defineParts(op, pointerAt(c.builder, address).parts());
  });
}

} // namespace bittrue::interp
