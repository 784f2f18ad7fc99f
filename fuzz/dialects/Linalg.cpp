// The `linalg` dialect on tensors.
#include "fuzz/dialects/Makers.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

namespace bittrue::dialects {
namespace {

/// An `outs` that is written and never read.
Value destination(Writer &writer, const Type &type) {
  return writer.dice.chance(60) ? writer.aside(type, "tensor.empty() : #r")
                                : writer.matching(type);
}

/// The last operand is the `outs`. `body` is given one cell of each.
Value generic(Writer &writer, const std::string &attributes,
              llvm::ArrayRef<Value> operands,
              llvm::function_ref<Value(llvm::ArrayRef<Value>)> body) {
  Value result = writer.aside(
      operands.back().type, "linalg.generic {$0} ins($1 : #1) outs($2 : #2) {",
      {attributes, operands.drop_back(), operands.back()});
  std::vector<Value> cells;
  std::vector<std::string> ports;
  for (const Value &operand : operands) {
    cells.push_back(writer.declare(operand.type.scalar()));
    ports.push_back(cells.back().name + ": " + operand.type.element);
  }
  writer.line("^cell($0):", {llvm::join(ports, ", ")});
  writer.region([&] { writer.line("linalg.yield $0 : #0", {body(cells)}); });
  writer.line("} -> #0", {result});
  return writer.offer(result);
}

/// Two inputs, of which each may be transposed or broadcast.
Value elementwise(Writer &writer, const Value &target, bool readsTarget) {
  generator::Dice &dice = writer.dice;
  const Type &type = target.type;
  Shape identity = llvm::to_vector<4>(llvm::seq(type.rank()));
  std::vector<Value> operands;
  std::string maps;
  while (operands.size() < 2) {
    Shape axes = dice.chance(65) ? identity : writer.drawOrder(type.rank());
    if (axes.size() > 1 && dice.chance(15))
      axes.pop_back();
    operands.push_back(writer.matching(type.sized(permuted(type.shape, axes))));
    maps += affineMap(type.rank(), axes) + ", ";
  }
  operands.push_back(target);
  return generic(
      writer,
      "indexing_maps = [" + maps + affineMap(type.rank(), identity) +
          "], iterator_types = [" +
          llvm::join(std::vector<std::string>(type.rank(), "\"parallel\""),
                     ", ") +
          "]",
      operands, [&](llvm::ArrayRef<Value> cells) {
        bool swaps = dice.chance(30);
        Value made = combine(writer, cells[swaps], cells[!swaps]);
        if (type.isInteger() && dice.chance(20)) {
          Value place =
              writer.aside({.element = "index"}, "linalg.index $0 : #r",
                           {dice.among(identity)});
          made =
              combine(writer, made,
                      writer.aside(made.type, "arith.index_cast $0 : #0 to #r",
                                   {place}));
        }
        return readsTarget ? combine(writer, made, cells[2]) : made;
      });
}

void addElementwise(Writer &writer) {
  Value like = writer.operand(Kind::Tensor);
  if (writer.dice.chance(35))
    mapInto(writer, like);
  else
    elementwise(writer, destination(writer, like.type), /*readsTarget=*/false);
}

void addNamedElementwise(Writer &writer) {
  Value left = writer.operand(Kind::Tensor, 1, [](const Type &type) {
    return type.element != "index" && type.element != "i1";
  });
  writer.op(left.type, "linalg.$0 ins($1, $2 : #1, #2) outs($3 : #r) -> #r",
            {writer.favourite("add sub mul max min"), left,
             writer.matching(left.type), destination(writer, left.type)});
}

void addFillOrCopy(Writer &writer) {
  Value like = writer.operand(Kind::Tensor);
  bool fills = writer.dice.chance(60);
  writer.op(like.type, "linalg.$0 ins($1 : #1) outs($2 : #r) -> #r",
            {fills ? "fill" : "copy",
             fills ? writer.matching(like.type.scalar()) : like,
             destination(writer, like.type)});
}

void addRearrangement(Writer &writer) {
  Value value = writer.operand(Kind::Tensor);
  Shape shape = value.type.shape, numbers = writer.drawOrder(value.type.rank());
  bool broadcasts = shape.size() < 3 && writer.dice.chance(40);
  if (broadcasts) {
    numbers = {writer.dice.between(0, value.type.rank())};
    shape.insert(shape.begin() + numbers[0], writer.dice.between(1, 3));
  } else {
    shape = permuted(shape, numbers);
  }
  Type type = value.type.sized(shape);
  writer.op(
      type,
      broadcasts
          ? "linalg.broadcast ins($0 : #0) outs($1 : #r) dimensions = [$2]"
          : "linalg.transpose ins($0 : #0) outs($1 : #r) permutation = "
            "[$2]",
      {value, destination(writer, type), numbers});
}

void addReduce(Writer &writer) {
  Value value = writer.integers(Kind::Tensor, 2);
  int64_t axis = writer.dice.between(0, value.type.rank() - 1);
  Type type = value.type.sized(without(value.type.shape, axis));
  writer.op(type,
            "linalg.reduce { arith.$0 } ins($1 : #1) outs($2 : #r) dimensions "
            "= [$3]",
            {writer.favourite("addi muli maxsi minui xori andi"), value,
             writer.matching(type), axis});
}

/// The inputs may be narrower than the sum, and are then extended either way.
void addProduct(Writer &writer) {
  generator::Dice &dice = writer.dice;
  Type type{Kind::Tensor, {}, writer.elements.front()};
  Type narrow = type.width() > 8 && dice.chance(40) ? type.of("i8") : type;
  if (dice.chance(40)) {
    int64_t rows = dice.between(1, 4), terms = dice.between(1, 4);
    Type result = type.sized({rows, dice.between(1, 4)});
    writer.op(result,
              "linalg.matmul $0ins($1, $2 : #1, #2) outs($3 : #r) -> #r",
              {dice.oneOf({"", "", "{cast = #linalg.type_fn<cast_unsigned>} "}),
               writer.matching(narrow.sized({rows, terms})),
               writer.matching(narrow.sized({terms, result.shape[1]})),
               writer.matching(result)});
    return;
  }
  Contraction form(writer);
  generic(writer, form.maps + ", " + form.iterators,
          {writer.matching(narrow.sized(form.left)),
           writer.matching(narrow.sized(form.right)),
           writer.matching(type.sized(form.result))},
          [&](llvm::ArrayRef<Value> cells) {
            std::vector<Value> factors = cells.drop_back();
            const char *extension = dice.oneOf({"extsi", "extui"});
            for (Value &factor : factors)
              if (narrow != type)
                factor = writer.aside(type.scalar(), "arith.$0 $1 : #1 to #r",
                                      {extension, factor});
            Value product =
                writer.aside(type.scalar(), "arith.muli $0 : #r", {factors});
            return writer.aside(type.scalar(), "arith.addi $0, $1 : #r",
                                {cells[2], product});
          });
}

} // namespace

Value mapInto(Writer &writer, const Value &tensor) {
  return elementwise(writer, tensor, /*readsTarget=*/writer.dice.chance(50));
}

llvm::ArrayRef<Maker> linalgMakers() {
  static constexpr Maker makers[] = {
      {addElementwise, 6},   {addNamedElementwise, 2}, {addFillOrCopy, 3},
      {addRearrangement, 3}, {addReduce, 1},           {addProduct, 2}};
  return makers;
}

} // namespace bittrue::dialects
