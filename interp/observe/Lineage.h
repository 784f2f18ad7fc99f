// Where each number of a run comes from. It is recorded from the instructions
// that ops become, so it is alike for programs of any dialects, and has a value
// for each element of a vector. This header includes none of MLIR's.
#pragma once

#include "interp/observe/Trace.h"

#include "llvm/ADT/DenseMap.h"

namespace bittrue {

struct Lineage {
  /// Of a value or a scope, each after those that it names. 0 is none.
  using Id = uint32_t;
  static constexpr size_t mostValues = size_t{1} << 21;

  /// A cell of an argument.
  struct Input {
    uint16_t call, argument;
    uint32_t cell;
  };

  struct Value {
    enum Kind : uint8_t {
      /// From memory that no watched instruction wrote, such as TOSA's results.
      Unknown,
      /// A constant, a loop's counter or a size.
      Given,
      Argument,
      Computed,
      // These hand on their first source. A second is their address, if that
      // depends on an argument.
      Loaded,
      Stored,
      /// Out of a branch.
      Passed
    };
    Kind kind = Unknown;
    bool isPoison = false, hasInput = false;
    uint32_t width = 0;
    /// The op, and a number that only this execution of it has.
    uint32_t op = 0, run = 0;
    Id scope = 0;
    /// The last of the `tests` before it.
    Id guard = 0;
    std::array<Id, 3> sources = {};
    /// The bits of an Input, or what is the same for the same arithmetic.
    uint64_t what = 0;
    uint64_t lowBits = 0;

    bool isMove() const { return kind >= Loaded; }
    Input input() const { return std::bit_cast<Input>(what); }
  };

  /// One turn of a loop, or one call.
  struct Scope {
    Id outer = 0;
    /// In `names`.
    uint32_t name = 0;
    std::optional<int64_t> counter = {};
  };

  /// Their `operandTypes` are those of all their numbers, the results' first.
  std::vector<TracedOp> ops;
  std::vector<std::string> names;
  std::vector<Scope> scopes{1};
  std::vector<Value> values{1};
  /// Of the values that are wider than a word.
  llvm::DenseMap<Id, BigInt> wideBits;
  /// The conditions of branches that depend on an argument.
  std::vector<Id> tests;
  /// What the last call left in the cell that was asked for.
  Id target = 0;

  const Value &operator[](Id id) const { return values[id]; }
  BigInt bitsOf(Id id) const {
    return values[id].width > 64 ? wideBits.at(id) : values[id].lowBits;
  }
};

/// Makes the calls on one state. An error says why there is no lineage.
llvm::Expected<Lineage> recordLineage(const Kernel &kernel,
                                      llvm::ArrayRef<Trial> calls,
                                      OutputCell target);

} // namespace bittrue
