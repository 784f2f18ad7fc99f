// Keeps track of the cells that a check had no value to compare for.
#pragma once

#include "interp/Outcome.h"
#include "sim/report/Report.h"

namespace bittrue {

class Coverage {
public:
  explicit Coverage(const Kernel &kernel)
      : kernel(kernel), ports(kernel.declared.outputs()),
        outputs(ports.size()) {}

  /// The interpreter's outcome of a trial that was compared.
  void add(const Outcome &outcome);

  /// Reports the outputs with unwritten cells and, if the check `compares`
  /// anything with the interpreter, that there was no cell at all.
  void report(bool wereGenerated, bool compares, Report &report) const;

private:
  struct Output {
    bool hasWrittenCell = false;
    /// Of the first trial that left cells unwritten.
    std::string gap = {};
  };

  const Kernel &kernel;
  std::vector<Port> ports;
  std::vector<Output> outputs;
  uint64_t trials = 0;
  bool hasPrinted = false;
};

} // namespace bittrue
