// A kernel whose types are open: IR, or C++.
#pragma once

#include "check/tune/Judge.h"

namespace bittrue::tune {

using csim::Format;
/// One for each slot.
using Types = std::vector<Format>;

inline ElementType elementOf(const Format &type) {
  const auto &[kind, bytes, width, isSigned, fraction] = type.element;
  return kind == csim::Element::Fixed
             ? ElementType::fixed(width, fraction, isSigned)
             : ElementType::integer(width, isSigned);
}
/// The bits before the point, with the sign's.
inline int wholeOf(const Format &type) {
  return type.element.width - type.element.fraction;
}

/// A type that can be chosen.
struct Slot {
  Format given;
  Location location;
  /// What a report calls it, and all that `--pin` may.
  std::string name;
  std::vector<std::string> names;
  /// As in TunedType.
  unsigned copies = 1;
  /// Set if it stays as given.
  std::optional<TunedType::Basis> kept = {};
  bool keepsSign = false;
  /// As in FreeType.
  bool hasOtherReader = false;
  /// The most bits that it can be tried with, before and after the point.
  int mostWhole = 256, mostFraction = 256;
};

/// The numbers that a slot was given in a run, before they were made to fit.
struct Spread {
  long double low = INFINITY, high = -INFINITY;
  bool overflows = false;
  Histogram histogram = {};

  bool isEmpty() const { return low > high; }
  void add(long double least, long double greatest) {
    low = std::min(low, least);
    high = std::max(high, greatest);
  }
};

class Design {
public:
  explicit Design(const Samples &samples) : samples(samples) {}
  virtual ~Design() = default;

  /// The quick way, on the judged samples. It fails for types that the kernel
  /// cannot have.
  virtual llvm::Error run(const Types &types, Visitor visit) = 0;
  /// The same with the text that would be written, as native code.
  virtual llvm::Error runForReal(const Types &types, Visitor visit) = 0;
  virtual std::string textWith(const Types &types) = 0;
  virtual std::string spell(const Format &type) const = 0;

  /// Over all samples; empty if the kernel does not finish them.
  std::vector<Spread> observe(const Types &types, bool withHistograms = false);
  /// The same for all inputs in range, if each type has `spare` more bits
  /// before the point. A slot that may overflow even then is empty.
  virtual std::vector<Spread> prove(const Types &types, int spare) = 0;

  /// Those of the types as they are, if none may overflow; else those with
  /// ample bits to spare.
  std::vector<Spread> bounds(const Types &types);

  Types given() const;
  uint64_t bitsOf(const Types &types) const;
  /// Refuses a name that no slot has.
  llvm::Error pin(llvm::ArrayRef<std::string> names);

  const Samples &samples;
  std::vector<Slot> slots;
  /// Whether types say how they round and overflow.
  bool hasModes = false;

protected:
  /// Without what the arguments are given.
  virtual std::vector<Spread> observeInside(const Types &types,
                                            bool withHistograms) = 0;
  /// The kernel's arguments, with those types.
  std::vector<Port> argumentsWith(const Kernel &kernel,
                                  const Types &types) const;

  /// For each argument, its slot.
  std::vector<std::optional<size_t>> ofArguments;
};

/// The kernel and the samples must outlive either.
llvm::Expected<std::unique_ptr<Design>>
makeIrDesign(const Kernel &kernel, const Samples &samples, const Judge &judge,
             const EngineOptions &options, llvm::ArrayRef<std::string> pins);

struct CppChoice {
  /// The path that the result is for. Of several files with typedefs, that of
  /// the same name is tuned. If it is empty, every type that the C++ spells is
  /// a slot, and equal ones are one.
  std::string out = {};
  std::vector<std::string> pins = {};
};
llvm::Expected<std::unique_ptr<Design>>
makeCppDesign(const Kernel &kernel, const Samples &samples,
              const CppChoice &choice, std::vector<Note> &warnings);

} // namespace bittrue::tune
