// Compiles C++ into a library that the host can load.
#pragma once

#include "sim/csim/Csim.h"
#include "sim/csim/Declared.h"

#include <atomic>
#include <future>

namespace bittrue {

/// C++ for one compile.
struct Unit {
  /// Lines of `#include` and `#define` that may be precompiled ahead of `text`
  /// without changing its meaning.
  std::string prologue = {};
  std::string text = {};
  /// The folder of the user's file; empty if the C++ is bittrue's own.
  std::string usersFolder = {};
};

/// The file name under which the compiler reports errors in a testbench.
constexpr llvm::StringLiteral testbenchFile = "<testbench>";

/// What the compiler or the linker made of a Unit.
struct BuildResult {
  enum class Status { Built, NoTool, Rejected, TimedOut };

  Status status = Status::Built;
  /// The first error, and its place in a file that is not a header of ours.
  std::string message = {};
  Location location = {};
  /// Of the user's C++, once it is built.
  csim::Declared declared = {};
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

/// A compile that goes on in the background. Destroying it stops the compiler.
class Build {
public:
  Build(Unit unit, CsimOptions options);
  ~Build();

  /// Any thread may wait.
  const BuildResult &wait() const { return result.get(); }
  /// The path of the library, once it is built.
  std::string library() const { return shared.path(); }
  /// What the compiled code leaves to other libraries, once it is built.
  std::set<std::string> undefinedSymbols() const;

private:
  BuildResult build();
  BuildResult compileOnCache();
  BuildResult compile(llvm::ArrayRef<std::string> more);
  BuildResult precompile(const std::string &header, const std::string &output);
  BuildResult runTool(std::vector<std::string> arguments);
  bool hasChecks() const;
  std::vector<std::string> includeFolders() const;
  std::vector<std::string> compilerCommand() const;

  Unit unit;
  CsimOptions options;
  ScratchFile source, declarations, object, shared;
  std::atomic<bool> abandoned = false;
  std::shared_future<BuildResult> result;
};

} // namespace bittrue
