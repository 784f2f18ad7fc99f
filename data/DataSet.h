// The user's own inputs and answers, call by call. docs/data.md describes the
// formats. Every error is a Refusal.
#pragma once

#include "data/Answers.h"
#include "data/Convert.h"
#include "data/Gather.h"
#include "data/Outcome.h"

namespace bittrue {

/// A sample is converted each time that it is asked for, so memory does not
/// grow with their number. That fails only if a file can no longer be read.
class DataSet {
public:
  /// Goes through all samples once, to refuse what is wrong in any.
  static llvm::Expected<DataSet> read(const DataRequest &request,
                                      const DataPorts &ports,
                                      std::vector<Note> &warnings);
  /// One sample, with no answers.
  explicit DataSet(const Trial &trial = {});

  /// At least 1.
  size_t size() const { return count; }
  /// Makes that many of the one that there is.
  void repeat(size_t times) { count = times; }
  bool hasAnswers() const { return !outputs.empty(); }
  /// The arguments that no file gives.
  std::vector<size_t> missing() const;
  /// Says that the argument is missing, and `why` that will not do.
  llvm::Error lacks(size_t argument, llvm::StringRef why = "") const;
  /// The value of an argument that has one sample for all calls, else null.
  const Tensor *constant(size_t argument) const;

  llvm::Expected<std::vector<FittedInput>> fitted(size_t sample) const;
  llvm::Expected<Trial> trial(size_t sample) const;
  /// In the order of `Signature::outputs`.
  llvm::Expected<std::vector<Answers>> answers(size_t sample) const;

  /// The samples take their missing arguments from these, in turn.
  std::vector<Trial> fills;

private:
  struct PortData {
    size_t index;
    Port port;
    Samples samples = {};
    bool hasSign = true;
    Signs signs = {};
    std::optional<FittedInput> constant = {};
  };

  llvm::Expected<FittedInput> fit(const PortData &argument,
                                  const Cells &cells) const;
  llvm::Error scanArgument(PortData &argument, std::vector<Note> &warnings);
  static llvm::Expected<bool> scanAnswers(PortData &output);

  size_t count = 1;
  bool wraps = false;
  std::vector<PortData> arguments, outputs;
  Location where;
};

/// The calls of files that give every argument.
llvm::Expected<std::vector<Trial>> readCalls(DataRequest request,
                                             const Signature &signature,
                                             std::vector<Note> &warnings,
                                             size_t most = SIZE_MAX);

} // namespace bittrue
