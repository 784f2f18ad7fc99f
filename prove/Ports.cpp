#include "prove/Ports.h"

#include "data/Float.h"
#include "prove/run/Memory.h"

namespace bittrue::prove {

/// The ordinals of floats count outward from the zeros. All of a type's are
/// better taken as its bits.
static Interval rangeOfCells(const Argument &argument) {
  ElementType type = argument.sample.type();
  Interval range{Int(argument.low), Int(argument.high)};
  return type.isFloat() && range.span() == Int::ones(type.width)
             ? Interval::ofType(type.width, false)
             : range;
}

Inputs::Inputs(Values &values, llvm::ArrayRef<Argument> arguments)
    : arguments(arguments) {
  Terms &terms = values.terms;
  for (const Argument &argument : arguments) {
    ElementType type = argument.sample.type();
    firsts.push_back(terms.atomCount());
    if (argument.isPinned) {
      arrays.push_back(arrayOf(values, argument.sample));
      continue;
    }
    Interval range = rangeOfCells(argument);
    std::vector<Sum> cells;
    while (cells.size() < argument.sample.size())
      cells.push_back(terms.input(range));
    if (argument.endsHigh && !cells.empty())
      cells.back() = range.high;
    arrays.push_back({type, argument.sample.shape()});
    for (Sum &cell : cells) {
      if (type.isFloat())
        cell = terms.choose(terms.less(cell, 0),
                            Sum(Int::power(type.width - 1)) - 1 - cell, cell);
      arrays.back().cells.push_back(values.make(cell, type.width));
    }
  }
}

Trial Inputs::trialOf(const Assignment &assignment) const {
  Trial trial;
  for (auto [argument, first] : llvm::zip(arguments, firsts)) {
    Tensor &tensor = trial.emplace_back(argument.sample);
    Interval range = rangeOfCells(argument);
    for (size_t cell = 0; !argument.isPinned && cell < tensor.size(); ++cell) {
      Int value =
          range.span() == 0 || (argument.endsHigh && cell + 1 == tensor.size())
              ? range.high
              : valueOfInput(Sum({AtomId(first + cell), 0, 1}, range),
                             assignment);
      if (tensor.type().isFloat() && value < 0)
        value = Int::power(tensor.type().width - 1) - 1 - value;
      tensor.setBits(cell, value.big());
    }
  }
  return trial;
}

/// As `recut` of PortMap.cpp.
static Array recutCells(Values &values, const Array &from, Array to) {
  unsigned piece = std::min(from.type.width, to.type.width);
  size_t inSource = from.type.width / piece, inResult = to.type.width / piece;
  for (size_t at = 0, end = llvm::product_of(to.shape, inResult); at < end;) {
    llvm::SmallVector<Values::Part> parts;
    for (; parts.size() < inResult; ++at)
      parts.emplace_back(at / inSource < from.cells.size()
                             ? values.extract(from.cells[at / inSource],
                                              at % inSource * piece, piece)
                             : Value(),
                         piece);
    to.cells.push_back(values.concatenate(parts));
  }
  return to;
}

static Array carryForward(Values &values, const PortPair &ports,
                          const Array &given, const Tensor &sample) {
  Array result{ports.after.type, ports.forward(sample).shape()};
  if (ports.isRecut)
    return recutCells(values, given, std::move(result));
  result.cells.resize(llvm::product_of(result.shape, size_t{1}));
  for (auto [at, cell] : llvm::enumerate(given.cells))
    result.cells[ports.places.empty() ? at : ports.places[at]] =
        values.resize(cell, ports.before.type.width, ports.after.type.width,
                      ports.before.type.isSigned);
  return result;
}

static Array carryBack(Values &values, const PortPair &ports,
                       const Array &own) {
  Array result{ports.before.type,
               ports.backward(Tensor(own.type, own.shape)).shape()};
  if (ports.isRecut)
    return recutCells(values, own, std::move(result));
  for (size_t at = 0, end = llvm::product_of(result.shape, size_t{1}); at < end;
       ++at)
    result.cells.push_back(
        values.truncate(own.cells[ports.places.empty() ? at : ports.places[at]],
                        result.type.width));
  return result;
}

std::vector<Array> argumentsFor(Values &values, const Side &side,
                                const Inputs &inputs) {
  if (!side.map)
    return inputs.arrays;
  std::vector<Array> arrays;
  for (auto [ports, given, argument] :
       llvm::zip(side.map->arguments, inputs.arrays, inputs.arguments))
    arrays.push_back(carryForward(values, ports, given, argument.sample));
  for (const Port &port : side.map->added)
    arrays.push_back(
        {port.type, port.shape,
         std::vector(llvm::product_of(port.shape, size_t{1}), values.blank)});
  return arrays;
}

std::vector<Array> outputsOf(Values &values, const Side &side,
                             llvm::ArrayRef<Port> ports,
                             std::vector<Array> own) {
  std::vector<Array> outputs;
  for (auto [at, port] : llvm::enumerate(ports)) {
    const PortMap::Output *output = side.map ? &side.map->outputs[at] : nullptr;
    outputs.push_back(
        output ? carryBack(values, output->ports, own[output->position])
               : std::move(own[at]));
    outputs.back().type =
        side.outputTypes.empty() ? port.type : side.outputTypes[at];
  }
  return outputs;
}

} // namespace bittrue::prove
