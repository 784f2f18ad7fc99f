// Writes a kernel anew with other types for its ports and buffers, and with
// exact ones between them. This header includes none of MLIR's.
#pragma once

#include "ir/Kernel.h"

#include "llvm/ADT/DenseMap.h"

namespace bittrue {

/// Values that must have one type, which does not follow from any other.
struct FreeType {
  ElementType given;
  Location location = {};
  /// The ports and named buffers among them.
  std::vector<std::string> names = {};
  /// What else a user may call it: `arg0`, or an alias.
  std::vector<std::string> otherNames = {};
  /// Whether ops take its bits apart, so that it must stay as it is.
  bool isSliced = false;
  bool keepsSign = false;
  /// Whether an op reads it by the other sign, so that its width matters once
  /// its top bit is set.
  bool hasOtherReader = false;
  /// Whether all its values are scalars, or cells of buffers and streams.
  bool isScalar = true;
  /// That of the integers in which a table holds it.
  unsigned mostWidth = UINT_MAX;
  /// The least and the greatest of its constants, which it must hold.
  std::optional<std::pair<long double, long double>> constants = {};
};

class Retyper {
public:
  /// The kernel must outlive it.
  static llvm::Expected<std::unique_ptr<Retyper>> make(const Kernel &kernel);
  virtual ~Retyper() = default;

  /// `chosen` has one for each of the `types`. The text may not verify.
  virtual std::string textWith(llvm::ArrayRef<ElementType> chosen) const = 0;
  /// For a kernel that was read from such a text: the index among `types` of
  /// each value, by its opaque pointer.
  virtual llvm::DenseMap<const void *, size_t>
  indicesIn(const Kernel &retyped) const = 0;
  /// The same kernel, in which each such value is printed with its index as the
  /// format.
  virtual Kernel printingValues(const Kernel &retyped) const = 0;

  std::vector<FreeType> types;
  /// For each argument, its index among them.
  std::vector<std::optional<size_t>> ofArguments;
  /// Whether a type between them that wraps or rounds as given is to stay.
  bool keepsLosses = false;
};

} // namespace bittrue
