// The engines that the semantic suite runs on.
#pragma once

#include "sim/Engines.h"
#include "tests/prove/Symbolic.h"
#include "tests/sim/jit/Running.h"

namespace bittrue::running {

struct EngineUnderTest {
  const char *name;
  EngineKind kind;
  EngineOptions options = {};
  /// If it is set, the prover's terms take the place of the interpreter.
  std::optional<prove::SymbolicEngine::Options> symbolic = {};

  std::unique_ptr<Engine> make(const Kernel &kernel) const {
    if (symbolic)
      return std::make_unique<prove::SymbolicEngine>(kernel, *symbolic);
    return must(makeEngine(kind, kernel, options));
  }
  /// Native code must not be given an input on which the kernel is undefined.
  bool tracksUndefined() const { return kind == EngineKind::Interp; }
};

inline void PrintTo( // NOLINT(readability-identifier-naming): GoogleTest's name
    const EngineUnderTest &engine, std::ostream *out) {
  *out << engine.name;
}

/// All but C-sim, and then `more`.
inline auto enginesOfVectors(auto... more) {
  return testing::Values(
      EngineUnderTest{
          "InterpOneLane", EngineKind::Interp, {.interp = {.useLanes = false}}},
      EngineUnderTest{
          "InterpLanes", EngineKind::Interp, {.interp = {.threads = 2}}},
      EngineUnderTest{"JitO0", EngineKind::Jit, {.jit = {.optLevel = 0}}},
      EngineUnderTest{"JitO2", EngineKind::Jit}, more...);
}

inline auto everyEngine() {
  return enginesOfVectors(EngineUnderTest{"Csim", EngineKind::Csim});
}

} // namespace bittrue::running
