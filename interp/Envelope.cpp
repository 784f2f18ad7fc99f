#include "interp/Envelope.h"

#include "interp/bounds/Ledger.h"
#include "interp/compile/Compile.h"
#include "interp/machine/Machine.h"

namespace bittrue::bounds {

Envelope::Envelope(const Kernel &kernel, const Leeway &leeway)
    : program(std::make_shared<interp::Program>(
          interp::compileWithBounds(kernel, leeway))) {}

Run Envelope::run(const Trial &trial, Course course, uint64_t maxSteps) const {
  Ledger ledger(course);
  interp::Machine machine(*program);
  machine.ledger = &ledger;
  machine.run(trial, ledger.run.outcome, maxSteps);
  return std::move(ledger.run);
}

Note Envelope::describe(uint32_t site) const {
  return {program->sites[site].op, program->sites[site].location};
}

} // namespace bittrue::bounds
