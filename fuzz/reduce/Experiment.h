// One program on one input, or on a few calls, as `check` sees it. Whatever is
// reduced or stored is judged here, which is why `check` fails again on a
// reproducer.
#pragma once

#include "check/Check.h"
#include "fuzz/Case.h"
#include "fuzz/reduce/IrShrinker.h"

namespace bittrue {

/// The file that the findings of an experiment point into.
constexpr llvm::StringLiteral experimentFile = "reproducer.mlir";

struct Experiment {
  Case program;
  Trial trial;
  CheckOptions options;
  /// The user's own answers to `trial` as a JSON object, in the place of an
  /// oracle's.
  std::string answers = {};
  /// As for `runTask`.
  bool modelsCsim = false;
  /// The calls before `trial`, on the same state.
  std::vector<Trial> earlier = {};

  /// All of them. One that no longer fits the program is `trial` once more.
  std::vector<Trial> calls(const Signature &signature) const;
};

llvm::Expected<Kernel> parseKernel(llvm::StringRef ir, llvm::StringRef top);

/// The kernel of one engine's version; `kernel` itself where it has none.
llvm::Expected<Kernel> kernelFor(EngineKind kind, const Subject &subject,
                                 const Kernel &kernel);

/// The C-sim of a case that brings its own C++.
llvm::Expected<std::unique_ptr<Engine>>
makeCsimOfText(const Kernel &kernel, llvm::StringRef text, CsimOptions options);

struct Observation {
  Kernel kernel;
  Report report;
};

/// An input on which the oracle does not finish is an error.
llvm::Expected<Observation> observe(const Experiment &experiment);

/// What makes a finding the same one in another program.
struct Symptom {
  Symptom(const Finding &finding, const Experiment &experiment,
          const Observation &observation);

  Finding::Kind kind;
  Finding::Severity severity;
  std::string rule, pass;
  std::string complaint;
  /// The op at fault, where the finding points at one.
  std::optional<OpPlace> culprit;
  bool hasExample;
  /// Whether the program is defined on its input.
  bool isDefined;

  /// Whether `other` says all that this says.
  bool isKeptBy(const Symptom &other) const;
};

/// The first finding that keeps the symptom; null if none does.
const Finding *findSymptom(const Symptom &symptom, const Experiment &experiment,
                           const Observation &observation);

/// The text of the reproducer. What a command or a file gave is stored in their
/// place.
llvm::Expected<std::string> toReproducer(const Experiment &experiment,
                                         const Finding &finding);

/// Makes the finding point into the reproducer at `path`.
void pointAtReproducer(Finding &finding, llvm::StringRef path);

} // namespace bittrue
