// The registry of engines. Whatever runs engines by name asks it.
#pragma once

#include "interp/Interpreter.h"
#include "sim/csim/Csim.h"
#include "sim/jit/Jit.h"

namespace bittrue {

/// A place in the registry. The built-in engines come first.
enum class EngineKind { Interp, Jit, Csim };

struct EngineOptions {
  InterpreterOptions interp = {};
  JitOptions jit = {};
  CsimOptions csim = {};
};

struct EngineEntry {
  /// What flags, reports and stored files call it.
  llvm::StringLiteral name;
  llvm::Expected<std::unique_ptr<Engine>> (*make)(const Kernel &,
                                                  const EngineOptions &);
  /// Whether it follows the types of operands, as HLS C++ does, and not
  /// opcodes.
  bool readsByTypes = false;
  /// Whether it runs where `--engines` is not given.
  bool isDefault = false;
};

/// It must come before any engine runs.
EngineKind registerEngine(EngineEntry entry);

std::vector<EngineKind> allEngines();
std::vector<EngineKind> defaultEngines();
std::optional<EngineKind> findEngine(llvm::StringRef name);
EngineEntry entryOf(EngineKind kind);

inline llvm::StringRef toString(EngineKind kind) { return entryOf(kind).name; }
/// For its stored form.
inline EngineKind lastOf(EngineKind) { return allEngines().back(); }

inline llvm::Expected<std::unique_ptr<Engine>>
makeEngine(EngineKind kind, const Kernel &kernel,
           const EngineOptions &options) {
  return entryOf(kind).make(kernel, options);
}

/// IR that an engine runs in the place of the kernel's.
using Versions = std::map<EngineKind, std::string>;

} // namespace bittrue
