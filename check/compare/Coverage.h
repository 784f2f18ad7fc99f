// Keeps track of the cells that a check had no value to compare for.
#pragma once

#include "data/Outcome.h"
#include "report/Report.h"

namespace bittrue {

class CellCoverage {
public:
  explicit CellCoverage(const Kernel &kernel)
      : kernel(kernel), ports(kernel.declared.outputs()),
        outputs(ports.size()) {}

  /// The interpreter's outcome of a trial that was compared.
  void add(const Outcome &outcome);

  /// Adds the outputs with unwritten cells to a finished report. If its engines
  /// had no cell at all to agree on, it becomes incomplete.
  void report(bool wereGenerated, bool isTransformed, Report &report) const;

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
