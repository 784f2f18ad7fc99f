// Matches the parameters of a C++ function with a kernel's ports, and carries
// values between the two.
#pragma once

#include "data/Outcome.h"
#include "sim/csim/Declared.h"
#include "sim/csim/runtime/abi.h"
#include "sim/garbage/Garbage.h"

#include <set>

namespace bittrue {

/// What the engine keeps of a kernel, so that running touches no IR.
struct Interface {
  std::string top;
  Signature signature;
  /// For each result: the argument that is returned there, or an earlier result
  /// with the same value. Results count on from the arguments.
  std::vector<std::optional<size_t>> repeats = {};
  /// Whether the C++ is the user's, and its types say how outputs are read.
  bool isUsers = false;
  /// The C++ file if it is the user's, else the kernel's place in the IR.
  Location location = {};
  /// Empty unless the C++ is the user's.
  csim::Declared declared = {};
  std::set<std::string> globals = {};
};

Interface interfaceOf(const Kernel &kernel);

class Ports {
public:
  /// `parameters` end with the return value. Refuses what does not fit. An
  /// array that is declared with another size is a Breakdown.
  static llvm::Expected<Ports> match(const Interface &interface,
                                     std::vector<csim::Parameter> parameters);

  /// Appends the trial to a request for the host.
  void encode(const Trial &trial, const Garbage &garbage,
              std::string &request) const;
  /// Reads the host's reply; none if it makes no sense.
  std::optional<Outcome> decode(llvm::StringRef reply) const;

private:
  Ports(const Interface &interface, std::vector<csim::Parameter> parameters)
      : interface(&interface), parameters(std::move(parameters)) {}
  llvm::Error assignParameters();
  llvm::Error checkParameter(size_t index) const;
  llvm::Error checkDeclaredSize(size_t index) const;
  Location placeOf(size_t index) const;
  llvm::ArrayRef<int64_t> declaredSizes(size_t index) const;
  const Port &port(size_t number) const;

  const Interface *interface;
  std::vector<csim::Parameter> parameters;
  /// The number of the port that each parameter carries, if any.
  std::vector<std::optional<size_t>> carried;
  /// The parameter that holds each output, and the output's type in the IR.
  std::vector<std::pair<size_t, ElementType>> outputs;
  /// The parameters that hold an output, in order.
  std::vector<size_t> wanted;
};

} // namespace bittrue
