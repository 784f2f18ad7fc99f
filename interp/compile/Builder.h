// Writes one Function of a Program. It knows registers, lanes and control flow,
// and nothing of MLIR.
#pragma once

#include "data/Float.h"
#include "interp/bounds/Primitive.h"
#include "interp/machine/Handlers.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"

#include <map>

namespace bittrue::interp {

/// Bounds on an index, both included.
struct Range {
  int64_t least, greatest;
};

struct Reg {
  uint32_t offset = 0;
  unsigned width = 64;
  bool isVarying = false;
  /// Known of some indices, which are then never poison.
  std::optional<Range> range = {};
  /// The instruction that writes it, if that can recast its result.
  std::optional<uint32_t> maker = {};

  std::optional<int64_t> constant() const {
    if (range && range->least == range->greatest)
      return range->least;
    return std::nullopt;
  }
  Slot slot() const {
    return {offset, 1 + wordsOf(width) * (isVarying ? laneCount : 1)};
  }
};
using Regs = llvm::SmallVector<Reg, 4>;

/// An index as a constant plus multiples of registers. An address in this form
/// needs no instruction of its own, and no check if its range is in bounds.
struct Sum {
  Sum(int64_t constant = 0) : constant(constant) {}
  Sum(Reg reg);

  Sum operator+(const Sum &other) const;
  Sum operator*(int64_t factor) const;
  Sum operator-(const Sum &other) const { return *this + other * -1; }
  std::optional<Range> range() const;
  bool isVarying() const;

  int64_t constant = 0;
  llvm::SmallVector<std::pair<Reg, int64_t>, 2> terms;
};

class Builder {
public:
  explicit Builder(Program &program) : program(program) {}

  /// Gives the op being compiled, for the sites of its instructions.
  std::function<Site()> describe;
  uint32_t site(llvm::StringRef rule = "", const llvm::Twine &text = "");
  /// Counts one op of the source toward the steps of the enclosing loop.
  void countOp(uint64_t steps = 1) { straightOps += steps; }
  /// Adds what an instruction charges for itself to the estimate of steps.
  void expectSteps(uint64_t steps) {
    nestedSteps = llvm::SaturatingAdd(nestedSteps, steps);
  }

  bool hasLanes() const { return program.lanes > 1 || strip; }
  Function finish(llvm::ArrayRef<Reg> parameters);

  // Registers.

  Reg fresh(unsigned width, bool isVarying);
  /// A register that may be assigned a different value in each lane.
  Reg variable(unsigned width) { return fresh(width, hasLanes()); }
  /// A register for a buffer.
  Reg handle();
  Reg constant(unsigned width, const BigInt &value);
  Reg index(int64_t value) { return constant(64, value); }
  Reg poison(unsigned width, uint32_t site);
  /// The value in a varying register, if the program has lanes.
  Reg spread(Reg value);
  /// The value in a uniform register. Lanes that differ leave the batch.
  Reg agree(Reg value);
  /// All at once, in the active lanes.
  void assign(llvm::ArrayRef<Reg> variables, llvm::ArrayRef<Reg> values);
  /// `regs` are those of arithmetic: its operands, then its result.
  void emit(const Instr &instr, llvm::ArrayRef<Reg> regs = {}) {
    auto held = std::exchange(intercept, nullptr);
    held ? held(instr, regs) : code.push_back(instr);
    intercept = std::move(held);
  }
  /// An Observer's. It is given each instruction, and must emit that itself.
  std::function<void(const Instr &, llvm::ArrayRef<Reg>)> intercept;
  bool isConstant(Reg reg) const {
    return spreadConstants.contains(reg.offset);
  }
  /// Says that the last instruction writes `result`, and heeds its `recast`.
  Reg recastable(Reg result) const;
  int64_t list(llvm::ArrayRef<Reg> regs);

  // Arithmetic.

  template <class Op>
  Reg integer(Reg a, Reg b) {
    if (latitude && !(a.range && b.range))
      return carrying(bounds::onIntegers<Op>(), {a, b},
                      [&] { return integer<Op>(a, b); });
    uint32_t where = 0;
    if constexpr (std::is_base_of_v<semantics::Shift, Op>)
      where = site(Op::rule, Op::cause);
    else if constexpr (requires(uint64_t x) {
                         Op::traps(x, x, Width<uint64_t>(1));
                       })
      where = site();
    constexpr bool compares = std::is_base_of_v<semantics::Comparison, Op>;
    Reg result = compute(
        [&](bool isVarying) {
          return handlers::integer<Op>(a.width, isVarying);
        },
        compares ? 1 : a.width, {a, b}, {.width = a.width, .site = where});
    return compares ? result : recastable(result);
  }
  template <class Op>
  Reg integer(Reg a, const BigInt &b) {
    return integer<Op>(a, constant(a.width, b));
  }
  /// Truncates or extends.
  Reg resize(Reg value, unsigned width, bool isSigned);
  /// The same for a value that nothing else reads, which may be made at the new
  /// width in the first place.
  Reg resizeInPlace(Reg value, unsigned width, bool isSigned);
  Reg select(Reg condition, Reg ifTrue, Reg ifFalse);
  Reg poisonIf(Reg value, Reg condition, uint32_t site);
  /// Bits `high` down to `low`, which are indices.
  Reg extractBits(Reg value, Reg high, Reg low, unsigned width);
  Reg insertBits(Reg value, Reg high, Reg low, Reg part);

  Reg evaluate(const Sum &sum);
  Sum multiply(const Sum &a, const Sum &b);

  template <class Op>
  Reg real(ElementType type, Reg a, Reg b) {
    if (latitude)
      return carrying(bounds::onReals<Op>(type), {a, b},
                      [&] { return real<Op>(type, a, b); });
    return computeReal(handlers::real<Op>, type, type.width, {a, b});
  }
  /// Whether a and b have one of the semantics::Relations in `relations`.
  Reg compareReals(ElementType type, unsigned relations, Reg a, Reg b);
  /// `function` must outlive the program.
  Reg math(ElementType type, const semantics::MathFunction &function,
           llvm::ArrayRef<Reg> operands);
  struct Excluded {
    bool nans, infinities;
  };
  /// `value`, of at most 64 bits, but poison where one of `floats` is of a kind
  /// that is excluded.
  Reg poisonIfAny(Reg value, ElementType type, llvm::ArrayRef<Reg> floats,
                  Excluded excluded, uint32_t site);
  /// Between floats, integers and fixed point, where one side is a float.
  Reg convertReal(Reg value, ElementType from, ElementType to,
                  Rounding rounding = Rounding::NearestEven);

  // Control. Lanes that part at a varying condition run under a mask and meet
  // again after it. Pass the condition through `agree` where that cannot work.

  using Body = llvm::function_ref<void()>;
  void branch(Reg condition, Body ifTrue, Body ifFalse = nullptr);
  void loopWhile(llvm::function_ref<Reg()> condition, Body body);
  /// Counts from `lower` while below `upper`.
  void loop(Reg lower, Reg upper, Reg stride,
            llvm::function_ref<void(Reg)> body, bool isSigned = true);
  /// The same in the strips of Strips.h, with at most `trips` iterations.
  void loopInStrips(Reg lower, Reg upper, int64_t step, int64_t trips,
                    llvm::function_ref<void(Reg)> body);
  struct Strip {
    Reg lastLane;
    /// How many iterations it has, on average.
    int64_t length;
    /// By the offsets of uniform indices: what each further lane adds to them.
    llvm::DenseMap<uint32_t, int64_t> steps;
  };
  /// Set while the body of such a loop is compiled.
  std::optional<Strip> strip;
  /// What each further lane of the strip adds to the sum.
  int64_t laneStepOf(const Sum &sum);
  /// Runs `body` at every point of a box, in row-major order.
  void loopOver(llvm::ArrayRef<Reg> sizes,
                llvm::function_ref<void(llvm::ArrayRef<Reg>)> body);
  /// Undefined unless `condition` holds. `text` follows the op's name.
  void require(Reg condition, llvm::StringRef rule, const llvm::Twine &text);

  struct Label {
    size_t id;
  };
  Label label();
  void place(Label label) { labels[label.id] = code.size(); }
  /// Charges `steps`.
  void jump(Label target, int64_t steps = 0);
  void jumpUnless(Reg condition, Label target);

  /// Calls the function with that index; in a task of its own, if that has a
  /// name.
  void call(size_t function, llvm::ArrayRef<Reg> arguments,
            llvm::ArrayRef<Reg> results, llvm::StringRef task = "");
  void leave(llvm::ArrayRef<Reg> results);

  /// Emits an instruction that calls `action`.
  void act(Action action);

  // Error bounds, which interp/bounds/Ledger.h describes.

  /// Set if the program carries them. Gives that of the op being compiled.
  std::function<Latitude()> latitude;
  /// The result of what `plain` emits, with its bound.
  Reg carrying(bounds::Primitive primitive, Regs operands,
               llvm::function_ref<Reg()> plain);
  /// Makes the value certain, for a branch or an address.
  void settle(Reg value);
  /// Emits an instruction that reads the cells of `count` layouts. With bounds,
  /// `then` follows it, and finds their tags in Ledger::hidden.
  void emitOnCells(const Instr &instr, int64_t firstLayout, size_t count,
                   Action then);
  /// Emits an instruction that makes layouts[k[0]] an output or a print.
  void emitExport(const Instr &instr);

  Program &program;

private:
  /// Emits `instr` on up to three operands, which it makes all varying if any
  /// is. Missing ones repeat the first.
  Reg compute(llvm::function_ref<Handler(bool isVarying)> handler,
              unsigned width, Regs operands, Instr instr);
  Reg computeReal(Handler (*handler)(ElementType, bool), ElementType type,
                  unsigned width, Regs operands, int64_t immediate = 0);
  void emitJump(Instr instr, Label target);
  /// Each pass through `body` takes `together` iterations.
  void loopIndices(Reg lower, Reg upper, Reg stride, int64_t together,
                   llvm::function_ref<void(Reg)> body);
  /// Runs `body` as that of a loop, and gives the steps of one iteration.
  int64_t countSteps(uint64_t trips, Body body);

  /// Constants are set once, on entry.
  std::vector<Instr> prologue, code;
  std::map<std::pair<unsigned, BigInt>, Reg> constants;
  /// For each constant's offset, its varying twin once that is needed.
  std::map<uint32_t, std::optional<Reg>> spreadConstants;
  std::vector<size_t> labels, jumps;
  uint32_t frameWords = 0;
  std::vector<uint32_t> handles;
  /// Of the innermost loop body so far: its own ops, and the estimated steps of
  /// the loops and calls in it.
  uint64_t straightOps = 0, nestedSteps = 0;
};

} // namespace bittrue::interp
