#include "check/compare/Coverage.h"

#include "check/Reference.h"
#include "data/Json.h"
#include "data/PortFlag.h"
#include "ir/analysis/State.h"
#include "support/Text.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FormatVariadic.h"

namespace bittrue {

void CellCoverage::add(const Outcome &outcome) {
  ++trials;
  hasPrinted |= !outcome.printed.empty();
  for (auto [port, output, tensor] :
       llvm::zip(ports, outputs, outcome.outputs)) {
    if (tensor.isFullyWritten()) {
      output.hasWrittenCell |= tensor.size() > 0;
      continue;
    }
    if (output.hasWrittenCell && !output.gap.empty())
      continue;
    auto cells = llvm::seq(tensor.size());
    auto isUnwritten = [&](size_t cell) { return !tensor.isWritten(cell); };
    size_t count = llvm::count_if(cells, isUnwritten);
    output.hasWrittenCell |= count < tensor.size();
    if (output.gap.empty())
      output.gap = llvm::formatv(
          "{0} of the {1} cells of {2} may never be written, {3} first; "
          "such cells are not compared",
          count, tensor.size(), portName(port),
          cellName(port.name, tensor.shape(),
                   *llvm::find_if(cells, isUnwritten)));
  }
}

void CellCoverage::report(bool wereGenerated, bool isTransformed,
                          Report &report) const {
  bool hasError = false;
  for (auto [port, output] : llvm::zip(ports, outputs)) {
    if (output.gap.empty())
      continue;
    // Of C++, that is a finding with an example.
    if (kernel.foreign && !cppOf(kernel).signals.contains(port.name)) {
      hasError = true;
      continue;
    }
    Finding &finding = report.findings.emplace_back(
        Finding{.kind = Finding::Kind::Undefined,
                .severity = Finding::Severity::Warning,
                .rule = "unwritten-output",
                .message = output.gap,
                .location = port.location});
    if (output.hasWrittenCell || kernel.foreign ||
        !(wereGenerated || kernel.declared.arguments.empty()))
      continue;
    hasError = true;
    finding.severity = Finding::Severity::Error;
    finding.message = llvm::formatv(
        "no cell of {0} is written on {1}, so nothing of it was compared",
        portName(port),
        trials > 1 ? "any of " + counted(trials, "input") : "the input");
    finding.fix = "store to it; if only rare inputs do, give one with --input "
                  "or lead to them with --range";
  }

  // Arguments come back as outputs, though a kernel with results seldom writes
  // them.
  size_t results = kernel.declared.results.size();
  bool hasCell =
      hasPrinted || llvm::any_of(llvm::ArrayRef(outputs).take_front(
                                     results ? results : outputs.size()),
                                 std::mem_fn(&Output::hasWrittenCell));
  if (report.engines.size() < 2 || hasCell || hasError)
    return;
  // All that a transformation can do to such a function is to make it fail.
  if (ports.empty() && !kernel.foreign && isTransformed && !keepsState(kernel))
    return report.warnings.push_back(
        {"@" + kernel.top +
             " has no output, so it was only checked to stay defined",
         kernel.location});
  report.engines.clear();
  report.skipped.push_back(
      {"the comparison",
       (kernel.foreign ? "" : "@") + kernel.top +
           (ports.empty() && !kernel.foreign
                ? " has no result and no memref argument, and prints nothing"
                : " gives no cell that could be compared"),
       kernel.location});
}

} // namespace bittrue
