// Matches the parameters of a C++ function with a kernel's ports.
#pragma once

#include "data/Outcome.h"
#include "sim/csim/Csim.h"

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
  /// Of bittrue's own C++ it has only the parameters, without their names.
  csim::Declared declared = {};
  std::set<std::string> globals = {};
  /// Set if the kernel is C++ too.
  std::optional<CppPorts> cpp = {};
  /// Whether a port may have any other type of number.
  bool goesByNumbers = false;
  bool keepsState = false;
  /// Whether the C++ is that kernel itself.
  bool isKernel = false;

  /// Results count on from the arguments.
  const Port &port(size_t number) const;
  Location placeOf(size_t parameter) const;
};

Interface interfaceOf(const Kernel &kernel);

/// One field of one parameter, and the port that it carries.
struct Wire {
  size_t parameter;
  const csim::Declared::Field *field;
  /// None for a side channel that the kernel lacks, and for a return value
  /// that it has no use for.
  std::optional<size_t> port = {};
  /// Whether the two types give the same bits another meaning.
  bool converts = false;
};

struct Wiring {
  std::vector<Wire> wires;
  /// For each output, its place among the wires.
  std::vector<size_t> outputs;
};

/// Refuses what does not fit. An array that is declared with another size is a
/// Breakdown. The wires point into the interface.
llvm::Expected<Wiring> matchPorts(const Interface &interface);

/// Says that no port can stand for the parameter, and `why`.
llvm::Error cannotDrive(const Interface &interface, size_t parameter,
                        const llvm::Twine &why);

} // namespace bittrue
