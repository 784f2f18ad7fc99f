// The flat register program that a kernel is compiled to.
//
// A program is made for one lane or for `laneCount` lanes, each of which runs a
// trial. In the second kind a register is either varying, with a value per
// lane, or uniform, with one value for all; in the first all are uniform.
#pragma once

#include "data/Tensor.h"

#include <functional>

namespace bittrue::spec {
struct Memo;
} // namespace bittrue::spec

namespace bittrue::interp {

constexpr unsigned laneCount = 32;
/// One bit per lane.
using Lanes = uint32_t;

/// 0 for a defined value. Of a varying register, the lanes that hold poison;
/// of a uniform one, the Site that made it (see also Machine::partly).
using Poison = uint32_t;

/// In a program that carries error bounds, a Poison from here to twice as much
/// is none, but the tag of an uncertain value.
constexpr Poison firstTag = Poison{1} << 30;
constexpr bool isTag(Poison poison) { return poison / firstTag == 1; }

/// The registers of one call. A register is a word of Poison followed by
/// `wordsOf(width)` words for each lane.
using Frame = uint64_t *;

constexpr unsigned wordsOf(unsigned width) {
  return width <= 64 ? 1 : storageBytes(width) / 8;
}

/// Registers of up to this many words are computed in Words, wider ones in
/// BigInt.
constexpr unsigned mostWords = 10;

class Machine;
struct Instr;
/// Executes an instruction, then tail-calls the handler of the next.
using Handler = void (*)(const Instr *, Frame, Machine &);

/// What an instruction does that is no part of the kernel, and need not be
/// fast.
using Action = std::function<void(Frame, Machine &)>;

/// A change of width within one word: extends from the bit `sign`, if any, and
/// keeps `ones`.
struct Recast {
  uint64_t sign = 0, ones = ~uint64_t{0};

  uint64_t operator()(uint64_t value) const {
    return ((value ^ sign) - sign) & ones;
  }
  bool operator==(const Recast &) const = default;
};

/// What the fields mean is told where each handler is declared.
struct Instr {
  Handler run = nullptr;
  /// Offsets of registers in the frame.
  uint32_t result = 0, a = 0, b = 0, c = 0;
  uint32_t width = 0;
  uint32_t site = 0;
  int64_t k[4] = {};
  /// What `integer`, `load` and `resize` do last to a result of one word.
  Recast recast = {};
};

/// The op behind an instruction that can fail or make poison.
struct Site {
  Location location;
  std::string op;
  /// The rule that a finding goes by, and what the op does wrong: words that
  /// follow its name. For an access, `text` names the buffer.
  std::string rule, text;
};

/// A register with its size in words, Poison included.
struct Slot {
  uint32_t offset, words;
};

struct Function {
  std::vector<Instr> code;
  uint32_t frameWords = 0;
  std::vector<Slot> parameters;
  /// The registers that hold buffers, which keep them alive.
  std::vector<uint32_t> handles;
  /// About how many ops a call executes, if every loop whose length depends on
  /// data runs once.
  uint64_t estimatedSteps = 0;
};

/// The registers that say where the cells of a memref or tensor lie.
struct Layout {
  uint32_t buffer, offset;
  llvm::SmallVector<uint32_t, 4> sizes, strides;
  ElementType type;
  /// Of a constant that a TOSA operator reads where the program holds it. No
  /// register then has a meaning.
  std::optional<size_t> global = {};
};

struct Global {
  /// The first contents; unwritten where there are none.
  Tensor contents;
  bool isConstant;
  /// Empty unless others may read what a call leaves in it.
  std::string publicName = {};
};

/// What a new buffer and a print count for, toward the limit of steps.
constexpr int64_t cellsPerAllocationStep = 16, printSteps = 256;

/// Instructions refer to the entries of these tables by index.
struct Program {
  unsigned lanes = 1;
  /// Whether it has loops in strips, and whether one of them cannot be run so.
  bool hasStrips = false, isSpoilt = false;
  /// What every run needs to get to its end.
  uint64_t leastSteps = 0, leastBytes = 0;
  /// The estimate of steps for arguments of a trial's sizes. Null if the kernel
  /// leaves no size open.
  std::function<uint64_t(llvm::ArrayRef<Tensor>)> stepsForSizes;
  /// The first reads the trial, calls the kernel and writes the outcome.
  std::vector<Function> functions;
  /// The first is unused, so that no Poison is 0.
  std::vector<Site> sites{1};
  std::vector<std::vector<Slot>> lists;
  std::vector<Layout> layouts;
  std::vector<Global> globals;
  /// The streams up to this number are global ones.
  size_t globalStreams = 0;
  std::vector<std::vector<uint64_t>> constants;
  std::vector<std::string> formats;
  std::vector<Action> actions;
  /// The first is null.
  std::vector<std::shared_ptr<spec::Memo>> memos{1};
};

} // namespace bittrue::interp
