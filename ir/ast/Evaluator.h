// What a source program means, computed on exact numbers. It runs the program
// as written, before any pass, and shares no code with the IR builder.
#pragma once

#include "ir/ast/Ast.h"

namespace bittrue::ast {

/// The numbers of a tensor in row-major order, or the one of a scalar.
using Cells = std::vector<Integer>;

struct Evaluation {
  enum class Status { Finished, Undefined, OverBudget };

  Status status = Status::Finished;
  /// The results, then the tensor parameters as the call left them.
  std::vector<Cells> outputs = {};
  /// Why it did not finish.
  std::string reason = {};
};

/// One thread at a time may use an evaluator.
class Evaluator {
public:
  /// Told of each expression of `module()` and its value, whenever it has one.
  using Observer = std::function<void(const Node &, const Integer &)>;

  static constexpr uint64_t defaultTrips = uint64_t{1} << 24;

  static llvm::Expected<Evaluator> create(Module module,
                                          Observer observer = nullptr);
  Evaluator(Evaluator &&) noexcept;
  ~Evaluator();

  /// The module with its types inferred.
  const Module &module() const;

  /// Runs the top function, for at most `trips` trips of all loops together.
  /// Arguments wrap into their types; the wrong number of them is a Refusal.
  /// If a size is dynamic, `shapes` has one shape for each argument. A run
  /// that `goesOn` finds the kept tables as the last one left them.
  llvm::Expected<Evaluation> run(std::vector<Cells> arguments,
                                 uint64_t trips = defaultTrips,
                                 llvm::ArrayRef<Shape> shapes = {},
                                 bool goesOn = false);

private:
  class Machine;
  explicit Evaluator(std::unique_ptr<Machine> machine);
  std::unique_ptr<Machine> machine;
};

} // namespace bittrue::ast
