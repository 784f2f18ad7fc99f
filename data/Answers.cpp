#include "data/Answers.h"

#include "data/Convert.h"

namespace bittrue {

Answers::Answers(size_t output, Port port, std::shared_ptr<const Cells> cells,
                 bool makesUnsigned)
    : outputIndex(output), outputPort(std::move(port)), cells(std::move(cells)),
      makesUnsigned(makesUnsigned) {
  outputPort.shape = this->cells->shape;
}

Answers Answers::movedTo(size_t output) const {
  return {output, outputPort, cells, makesUnsigned};
}

bool Answers::plainlyMatch(const Tensor &tensor) const {
  std::optional<Tensor> all = cells->tensor();
  if (!all || !makesUnsigned)
    return all && holdsTheSame(*all, tensor);
  Tensor read = tensor;
  read.reinterpret(ElementType::integer(tensor.type().width, false));
  return holdsTheSame(*all, read);
}

size_t Answers::size() const { return cells->size(); }

bool Answers::fits(const Tensor &tensor) const {
  return tensor.shape() == cells->shape;
}

std::optional<Number> Answers::at(size_t cell) const {
  Cell answer = cells->at(cell);
  if (answer.form == Cell::Form::Missing)
    return std::nullopt;
  Number number = meaning(answer, outputPort.type);
  unsigned width = outputPort.type.width;
  if (makesUnsigned && number.isInteger() && number.floor() >> (width - 1) == 1)
    return Number(number.floor() - (BigInt(1) << width));
  return number;
}

Number Answers::asWritten(const Number &number) const {
  return makesUnsigned && number.isInteger() && number.floor() < 0
             ? Number(number.floor() + (BigInt(1) << outputPort.type.width))
             : number;
}

bool Answers::matches(size_t cell, const Tensor &tensor) const {
  std::optional<Number> answer = at(cell);
  return !answer ||
         (tensor.isWritten(cell) && *answer == Number::of(tensor, cell));
}

Location Answers::location(size_t cell) const { return cells->location(cell); }

} // namespace bittrue
