// The user's answers for one output of one call.
#pragma once

#include "data/Number.h"

namespace bittrue {

class Cells;

/// They are numbers and are not wrapped to the port's type, since a wrong sign
/// in the IR is what they expose.
class Answers {
public:
  /// `makesUnsigned` where the port has no sign, and takes that of its answers.
  Answers(size_t output, Port port, std::shared_ptr<const Cells> cells,
          bool makesUnsigned);

  /// The index in `Signature::outputs` and in `Outcome::outputs`.
  size_t output() const { return outputIndex; }
  /// The same answers, for an outcome that has the output there.
  Answers movedTo(size_t output) const;
  const Port &port() const { return outputPort; }
  size_t size() const;
  /// Whether `tensor` has the answers' shape. Only a dynamic port may not.
  bool fits(const Tensor &tensor) const;

  /// The answer as the port reads it, so rounded if that is a float; none where
  /// the user does not care.
  std::optional<Number> at(size_t cell) const;
  /// An answer or an output's number as the user reads the port: the way to
  /// measure a distance. It differs where the answers make the port unsigned.
  Number asWritten(const Number &number) const;
  /// Whether the user does not care, or the cell is written and is the answer.
  bool matches(size_t cell, const Tensor &tensor) const;
  /// A quick look at all cells, which may say no where they all match.
  bool plainlyMatch(const Tensor &tensor) const;
  /// Where the user wrote the answer. It takes time in proportion to the file.
  Location location(size_t cell) const;

private:
  size_t outputIndex;
  Port outputPort;
  std::shared_ptr<const Cells> cells;
  bool makesUnsigned;
};

} // namespace bittrue
