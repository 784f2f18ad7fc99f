// The bounds of one run.
//
// An uncertain value has a tag in the place of its Poison, which stands for an
// entry here. So whatever moves a value moves its bound along, and only
// arithmetic, branches and addresses need to know of bounds.
#pragma once

#include "interp/Envelope.h"
#include "interp/machine/Program.h"
#include "support/RandomBits.h"

namespace bittrue::bounds {

class Ledger {
public:
  explicit Ledger(Course course) : course(course), dice(course.number) {}

  bool isShaken() const { return course.kind == Course::Kind::Shaken; }
  /// The value with whatever its Poison says of it.
  Bounded read(BigInt bits, unsigned width, interp::Poison poison) const;

  /// The Poison of a result with that bound, which is 0 if it is certain. A
  /// shaken run changes the result, and keeps it within the range of an integer
  /// of that sign.
  interp::Poison enter(Bounded &result, Bound bound, bool isSigned = true);

  /// Makes an integer certain, as the course has it.
  void settle(Bounded &value);

  /// Frees the entries that no value has, if that is due. No tag may be hidden.
  void tidy(interp::Machine &machine);

  /// The tags of the operands of the instructions at hand, which do not know
  /// tags from poison.
  std::vector<std::vector<interp::Poison>> hidden;
  Run run;

private:
  void shake(Bounded &result, Bound &bound, bool isSigned);
  /// How far to move a value of that sign, in units of its error.
  double push(bool isNegative, bool isNarrow);

  Course course;
  RandomBits dice;
  std::vector<Bound> entries;
  std::vector<interp::Poison> unused;
  size_t enteredSinceTidy = 0, tidyAfter = 1 << 16, choices = 0;
};

} // namespace bittrue::bounds
