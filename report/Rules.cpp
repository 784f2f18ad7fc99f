#include "report/Rules.h"

#include "support/Finding.h"

#include "llvm/Support/FormatVariadic.h"

namespace bittrue {
namespace {

struct RuleRow {
  /// A `*` stands for any text. A whole name goes before such a pattern.
  llvm::StringLiteral name;
  Finding::Kind kind;
  llvm::StringLiteral meaning;
};

llvm::ArrayRef<RuleRow> ruleRows() {
  using enum Finding::Kind;
  // clang-format off
  static constexpr RuleRow rows[] = {
    {"hint-length", Hint, "A hint string has too few or too many letters."},
    {"wrong-hint", Hint, "A hint's letter contradicts the sign of its buffer."},
    {"missing-hint", Hint, "An unsigned buffer of the top function has no letter."},
    {"marked-under-signed-hint", Hint, "A scalar that is marked unsigned is returned under `s`."},

    {"lost-mark", Signedness, "An operand comes from something unsigned, and only lacks its mark."},
    {"mixed-sign-equality", Signedness, "`eq` or `ne` compares the bits of a signed and an unsigned value, where C++ compares the numbers."},
    {"float-to-fixed-rounding", Mismatch, "The frontends' JIT rounds this cast toward zero, and HLS C++ down."},
    {"fixed-to-int-rounding", Mismatch, "The frontends' JIT rounds this cast down, and HLS C++ toward zero."},
    {"int-to-fixed-extension", Signedness, "The frontends' JIT extends this cast by the sign of its result."},
    {"signed-fixed-shift", Signedness, "The frontends' JIT shifts an unsigned fixed-point number arithmetically."},
    {"signed-*", Signedness, "A signed opcode or predicate has an unsigned operand."},
    {"unsigned-*", Signedness, "An unsigned opcode or predicate has a signed operand."},

    {"tosa-old-average-type", Type, "An `avg_pool2d` has the i32 result that TOSA had in 2021."},
    {"tosa-*-type", Type, "An operand, a result or an accumulator has a type that TOSA 1.0 forbids."},
    {"tosa-zero-point-attribute", Type, "A leftover zero point attribute is ignored, and differs from the operand."},
    {"tosa-unsigned-flag", Type, "A `rescale` has an unsigned type without its flag."},
    {"quant-scale-count", Type, "A per-axis type has fewer or more scales than that axis has indices."},

    {"engines-differ", Mismatch, "Another engine gives another number than the interpreter."},
    {"transformation-differs", Mismatch, "A transformed program gives another number than its original."},
    {"unexpected-output", Mismatch, "The program does not give your answer."},
    {"beyond-tolerance", Mismatch, "In a profile, a cell is further from your answer than the tolerance allows."},
    {"layer-differs", Mismatch, "A layer does not give your dump of it from your dumps of its inputs."},
    {"below-sqnr", Mismatch, "Over all inputs, an output has more noise than `--sqnr` allows."},
    {"budget-not-met", Mismatch, "`tune` has found no types with which the outputs stay within the error budget."},
    {"port-sign", Mismatch, "The bits agree, and the sign of a port does not."},
    {"port-size", Mismatch, "Your C++ declares a port with other sizes than the kernel's."},
    {"inexact-math", Mismatch, "Numbers differ, by no more than the kernel's ops allow in that cell."},
    {"zero-sign", Mismatch, "Your C++ gives `0` for `-0.0`, or the other way round."},
    {"unrepeatable", Mismatch, "A failure in a campaign did not show again."},

    {"division-by-zero", Undefined, "An integer is divided by zero."},
    {"division-overflow", Undefined, "The least integer is divided by -1."},
    {"bad-divisor", Undefined, "An affine map divides by a number that is not positive."},
    {"signed-overflow", Undefined, "An op with `nsw`, or signed arithmetic in your C++, overflows."},
    {"unsigned-overflow", Undefined, "An op with `nuw` overflows."},
    {"inexact", Undefined, "An op that is `exact` leaves a remainder."},
    {"broken-promise", Undefined, "An op of the LLVM dialect is given what a flag of its own, or an `assume`, rules out."},
    {"misaligned", Undefined, "An address lacks the alignment that its access states."},
    {"unreachable", Undefined, "An `unreachable` or a `trap` is reached."},
    {"oversized-shift", Undefined, "A number is shifted by its width or more."},
    {"bit-out-of-range", Undefined, "A bit or a slice lies outside its number."},
    {"float-out-of-range", Undefined, "A float does not fit the integer that it is converted to."},
    {"broken-fastmath", Undefined, "An op with `nnan` or `ninf` takes or gives such a float."},
    {"index-overflow", Undefined, "An affine map or a size overflows the index type."},
    {"outside-basis", Undefined, "An index lies outside the basis that is promised for it."},
    {"poison", Undefined, "A value that has no meaning is used."},
    {"out-of-bounds", Undefined, "An access lies outside its array."},
    {"use-after-free", Undefined, "A buffer is used after it was freed, or after its scope has ended."},
    {"bad-free", Undefined, "An argument, a global or an `alloca` is freed."},
    {"constant-written", Undefined, "A constant is written to."},
    {"clone-written", Undefined, "A `bufferization.clone` or its source is written to."},
    {"unwritten-read", Undefined, "Something is read that was never written, and it matters."},
    {"unwritten-output", Undefined, "Cells of an output are never written, and so are not compared."},
    {"negative-size", Undefined, "A buffer or a slice is given a negative size."},
    {"shape-mismatch", Undefined, "Sizes that must be equal are not."},
    {"not-contiguous", Undefined, "Dimensions are collapsed that are not contiguous."},
    {"overlapping-copy", Undefined, "The source and the target of a copy overlap."},
    {"repeated-index", Undefined, "A `vector.scatter` has one index for two elements that are set."},
    {"data-race", Undefined, "Two parallel iterations use one cell or stream, and one of them changes it."},
    {"bad-step", Undefined, "A loop has a step that is not positive."},
    {"counter-overflow", Undefined, "A loop steps its counter past the largest integer."},
    {"assertion", Undefined, "An assertion fails."},
    {"deadlock", Undefined, "The calls of a dataflow function all wait for one another."},
    {"empty-stream", Undefined, "An `hls::stream` or a memref that becomes a FIFO is read, and has no item."},
    {"missing-items", Undefined, "Your C++ reads more items from a stream of its top function than the input has."},
    {"written-input", Undefined, "C++ under `--against` writes a parameter that the kernel takes by value."},
    {"shared-stream", Undefined, "A FIFO has two writers, or two readers, that run at once."},
    {"stream-order", Undefined, "A memref that becomes a FIFO is not read in the order of its writes."},
    {"leftover-items", Undefined, "A stream holds items when its life ends."},
    {"overfull-stream", Undefined, "A stream holds more than its depth, where nothing is marked as dataflow."},
    {"empty-in-order", Undefined, "Your dataflow C++ reads an empty stream if its calls run in order."},
    {"default-depth", Undefined, "Your dataflow C++ deadlocks if streams that state no depth have 2."},
    {"unchecked-depth", Undefined, "A stream of your C++ may be too shallow, and that cannot be checked."},
    {"missing-return", Undefined, "A function of your C++ ends without its value."},
    {"tosa-require", Undefined, "A REQUIRE of TOSA fails, or a `qcast` leaves its storage type."},
    {"tosa-error-if", Undefined, "An ERROR_IF of TOSA holds."},

    {"csim-compile", Crash, "The C++ does not compile or link."},
    {"invalid-ir", Crash, "A pass, a compiler or a frontend left invalid IR."},
    {"out-of-memory", Crash, "The JIT has no memory left for another dataflow call."},
    {"frontend", Crash, "From Python: the frontend failed on the schedule."},
    {"*-crash", Crash, "The `jit`'s or `csim`'s code, a `pass`, the `compiler`, the `frontend` or the `fuzzer` died."},

    {"step-limit", Timeout, "An input takes more interpreted ops, or trips of loops in C++, than the limit."},
    {"memory-limit", Timeout, "An input takes more memory than the limit."},
    {"call-depth-limit", Timeout, "An input nests calls past the limit."},
    {"csim-hang", Timeout, "The C++ does not finish in time."},
    {"*-timeout", Timeout, "The `jit`'s code, a `pass`, the `compiler`, the `frontend` or the `fuzzer` does not finish in time."},
  };
  // clang-format on
  return rows;
}

} // namespace

llvm::StringRef meaningOf(llvm::StringRef rule) {
  llvm::StringRef meaning;
  for (const RuleRow &row : ruleRows()) {
    if (row.name == rule)
      return row.meaning;
    auto [start, end] = row.name.split('*');
    if (start != row.name && rule.starts_with(start) && rule.ends_with(end))
      meaning = row.meaning;
  }
  return meaning;
}

std::string ruleTable() {
  std::string table = "| Rule | Kind | Means |\n|---|---|---|\n";
  for (const auto &[name, kind, meaning] : ruleRows())
    table +=
        llvm::formatv("| `{0}` | {1} | {2} |\n", name, toString(kind), meaning);
  return table;
}

} // namespace bittrue
