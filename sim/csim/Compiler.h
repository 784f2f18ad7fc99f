// Runs the compiler on one source, and the linker.
#pragma once

#include "sim/csim/Csim.h"

#include <atomic>

namespace bittrue {

/// C++ for one compile.
struct Unit {
  /// Lines of `#include` and `#define` that may be precompiled ahead of `text`
  /// without changing its meaning.
  std::string prologue = {};
  std::string text = {};
  /// The user's source; empty if the C++ is bittrue's own.
  std::string path = {};

  bool isC() const { return llvm::StringRef(path).ends_with(".c"); }
};

/// The file name under which the compiler reports errors in a testbench.
constexpr llvm::StringLiteral testbenchFile = "<testbench>";

/// What the compiler or the linker made of a Unit.
struct BuildResult {
  enum class Status { Built, NoTool, Rejected, TimedOut, NoTop };

  Status status = Status::Built;
  /// The first error, and its place in a file that is not a header of ours.
  std::string message = {};
  Location location = {};
  /// Of the user's C++, once it is built.
  csim::Declared declared = {};
  std::vector<std::string> bitcodes = {};
};

/// A file in memory that child processes can open. It has no entry in any
/// folder, so nothing is left of it however bittrue ends.
class ScratchFile {
public:
  ScratchFile();
  ScratchFile(const ScratchFile &) = delete;
  ~ScratchFile();

  std::string path() const;

private:
  int descriptor;
};

/// Any number of threads may use one.
class Compiler {
public:
  /// Setting `abandoned` stops whatever it runs.
  Compiler(const CsimOptions &options, const std::atomic<bool> &abandoned)
      : options(options), abandoned(abandoned) {}

  /// `words` are for the plugin. With an empty `object` it only parses.
  BuildResult compile(const Unit &unit, llvm::ArrayRef<std::string> words,
                      const std::string &object) const;
  BuildResult link(std::vector<std::string> objects,
                   const std::string &library) const;

  /// The value of BITTRUE_AP_OBSERVED, where the options observe.
  int observation = 2;

private:
  BuildResult precompile(const Unit &unit, const std::string &header,
                         const std::string &output) const;
  BuildResult runTool(std::vector<std::string> arguments) const;
  bool hasChecks(const Unit &unit) const;
  std::vector<std::string> includeFolders() const;
  std::vector<std::string> compilerCommand(const Unit &unit) const;

  const CsimOptions &options;
  const std::atomic<bool> &abandoned;
};

} // namespace bittrue
