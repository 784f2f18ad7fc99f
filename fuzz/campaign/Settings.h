// All that decides which programs a campaign makes and what it finds in them.
// A folder belongs to one Settings.
#pragma once

#include "check/Check.h"
#include "fuzz/Case.h"

namespace bittrue {

struct Settings {
  uint64_t seed = 1;
  std::vector<EngineKind> engines = CheckOptions().engines;
  /// By default 2 for one program in four, and else 0.
  std::optional<unsigned> opt = {};
  unsigned maxWidth = 320;
  /// Whether the programs are TOSA graphs.
  bool tosa = false;
  /// If it is not empty, they are functions of this upstream dialect.
  std::string dialect = {};
  std::string fault = {};
  /// Passes, or `random`.
  std::string pipeline = {};
  std::string compiler = {}, frontend = {}, hlsInclude = {};
  /// The seconds after which a compiler, or one trial, counts as hung.
  unsigned timeout = 20;
  /// As in CheckOptions, for each transformation that the trials let pass.
  unsigned effort = 0;
  /// The constructs of each of the baseline's faults. They may change from run
  /// to run, and the programs with them.
  std::vector<std::vector<std::string>> avoided = {};

  bool runs(EngineKind kind) const { return llvm::is_contained(engines, kind); }
};

/// Each is stored under the name of its flag.
void fields(Settings &settings, auto &&field) {
  field("seed", settings.seed);
  field("engines", settings.engines);
  field("opt", settings.opt);
  field("max-width", settings.maxWidth);
  field("tosa", settings.tosa);
  field("dialect", settings.dialect);
  field("fault", settings.fault);
  field("pipeline", settings.pipeline);
  field("compiler", settings.compiler);
  field("frontend", settings.frontend);
  field("hls-include", settings.hlsInclude);
  field("timeout", settings.timeout);
  field("effort", settings.effort);
  field("baseline", settings.avoided);
}

/// Settings that make no sense are a Refusal.
llvm::Expected<CaseSource> makeSource(const Settings &settings);

/// Stands for the programs that this build makes under the settings, so that
/// those of another build are not taken for them.
llvm::Expected<std::string> fingerprintOf(Settings settings);

/// How the program with that index and that IR is checked.
CheckOptions optionsFor(const Settings &settings, uint64_t index,
                        llvm::StringRef ir);

} // namespace bittrue
