// Runs one instruction of the interpreter on plain bits.
#pragma once

#include "interp/machine/Machine.h"

namespace bittrue::prove {

class Concrete {
public:
  explicit Concrete(const interp::Program &program) : machine(program) {}

  /// None if the result is poison. Operands and result have one word, and the
  /// instruction must not be undefined on them.
  std::optional<uint64_t> operator()(const interp::Instr &instr, uint64_t a,
                                     uint64_t b, uint64_t c) {
    interp::Instr code[] = {instr,
                            {.run = [](const interp::Instr *, interp::Frame,
                                       interp::Machine &) {}}};
    code[0].a = 0;
    code[0].b = 2;
    code[0].c = 4;
    code[0].result = 6;
    code[0].site = 1;
    uint64_t frame[] = {0, a, 0, b, 0, c, 0, 0};
    code[0].run(code, frame, machine);
    return frame[6] ? std::nullopt : std::optional(frame[7]);
  }

private:
  interp::Machine machine;
};

} // namespace bittrue::prove
