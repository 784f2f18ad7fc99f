// The user's C++ on headers that tell of each conversion, and with some of its
// types spelled otherwise.
#pragma once

#include "sim/csim/Csim.h"

namespace bittrue {

/// New formats, by the index of a spelling.
using Retyping = std::map<size_t, csim::Format>;

/// Stands for the place of a conversion whatever the types are spelled as.
using ConversionPlace = std::tuple<uint16_t, uint32_t, std::string, uint32_t>;

class ObservedCpp {
public:
  static llvm::Expected<ObservedCpp> make(const Kernel &kernel,
                                          CsimOptions options);
  /// None if the C++ does not compile so.
  std::optional<ObservedCpp> retyped(const Retyping &retyping) const;

  /// The variable that a conversion is for; empty if it is a temporary.
  std::string nameOf(const csim::Conversion &conversion) const;
  ConversionPlace placeOf(const csim::Conversion &conversion) const;
  Location locate(const csim::Site &site) const;
  /// The spellings that have one of the formats.
  Retyping having(llvm::ArrayRef<csim::Format> formats) const;

  /// The top's parameters.
  llvm::ArrayRef<csim::Declared::Parameter> parameters() const {
    return declared.parameters;
  }

  std::shared_ptr<CsimEngine> engine;
  /// Each place that spells just one type, once.
  std::vector<csim::Declared::Spelling> spellings;
  /// A rough measure of what a compile costs.
  size_t size() const { return declared.assignments.size(); }

private:
  Kernel kernel;
  CsimOptions options;
  csim::Declared declared;
  mutable std::map<std::tuple<uint64_t, int32_t, int32_t>, std::string> names;
};

} // namespace bittrue
