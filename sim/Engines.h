// The three engines by name, with the options of each.
#pragma once

#include "interp/Interpreter.h"
#include "sim/csim/Csim.h"
#include "sim/jit/Jit.h"

namespace bittrue {

enum class EngineKind { Interp, Jit, Csim };
constexpr EngineKind allEngines[] = {EngineKind::Interp, EngineKind::Jit,
                                     EngineKind::Csim};
/// For its stored form.
constexpr EngineKind lastOf(EngineKind) { return EngineKind::Csim; }

struct EngineOptions {
  InterpreterOptions interp = {};
  JitOptions jit = {};
  CsimOptions csim = {};
};

/// `interp`, `jit` or `csim`.
llvm::StringRef toString(EngineKind kind);

llvm::Expected<std::unique_ptr<Engine>>
makeEngine(EngineKind kind, const Kernel &kernel, const EngineOptions &options);

} // namespace bittrue
