// All that one command has to say, and the writers that say it.
// docs/reports.md describes the formats.
#pragma once

#include "support/Error.h"

#include <map>

namespace bittrue {

struct Profile;
struct Tuning;

struct TrialCounts {
  uint64_t compared = 0;
  /// Set aside, not compared.
  uint64_t undefined = 0;
  uint64_t overBudget = 0;
  /// Whether the trials were every input that there is, within the ranges.
  bool exhaustive = false;
  /// Whether `--range` bounded them.
  bool isBounded = false;
  /// None where no input was generated.
  std::optional<uint64_t> seed = {};
  /// How many of those compared had an answer of the user's, if any had.
  uint64_t answered = 0;
  /// Whether a side has state, and no call came after another.
  bool isFirstCallAlone = false;
};

/// An engine that was asked for and could not run.
struct SkippedEngine {
  std::string engine;
  std::string reason;
  Location location = {};
  /// Set for one file among many that is wrong or unsupported.
  bool isRefusal = false;
};

/// What is known of all inputs. docs/proofs.md says what each verdict means.
struct Proof {
  enum class Verdict { Proved, Refuted, Unknown };
  Verdict verdict = Verdict::Unknown;
  /// Whether it is what the user asked for, so that Unknown is no success.
  bool isDemanded = false;
  /// What was proved, and of which inputs.
  std::vector<std::string> claims = {}, assumptions = {};
  /// Of Unknown: what resisted, and why.
  std::vector<Note> obstacles = {};
};
llvm::StringRef toString(Proof::Verdict verdict);

struct Report {
  std::vector<Finding> findings = {};
  /// Remarks that are not about the program, such as a quantised input.
  std::vector<Note> warnings = {};
  /// `--strict`: a finding that is a warning counts, and shows, as an error.
  bool strict = false;
  /// `--quiet`: text only counts the warnings, and says nothing if all is well.
  bool quiet = false;

  /// Of `check`.
  std::optional<TrialCounts> trials = {};
  /// Of `check` and `prove`, unless the prover was given no effort.
  std::optional<Proof> proof = {};
  /// The engines that ran, the user's own answers among them.
  std::vector<std::string> engines = {};
  std::vector<SkippedEngine> skipped = {};
  /// Those that an error has kept from later calls. They count as skipped once
  /// a baseline takes the error away.
  std::vector<SkippedEngine> cutShort = {};
  /// Of `run`.
  std::optional<std::vector<NamedValue>> outputs = {};
  std::string printed = {};
  /// Of `fuzz` and `merge`.
  std::optional<uint64_t> programs = {};
  /// Of `profile`.
  std::shared_ptr<const Profile> profile = {};
  /// Of `tune`.
  std::shared_ptr<const Tuning> tuning = {};
  /// Of `--fix`: what was changed where, and a last word on the new file.
  std::vector<Note> mended = {};
  /// Findings that are left out because the baseline has them.
  uint64_t known = 0;
  /// Of `check`, given several files.
  std::optional<uint64_t> filesChecked = {};
  /// Of `check`, given a file with several functions to run.
  std::optional<uint64_t> functionsChecked = {};
  /// Of `lint`.
  std::optional<uint64_t> filesLinted = {};

  /// The text of sources that are not on disk, by the name that locations use.
  std::map<std::string, std::string> sources = {};

  bool isError(const Finding &finding) const {
    return strict || finding.isError();
  }
};

/// 1 if a finding is an error. Else 2 if a file was refused. Else 3 if an
/// engine could not run, or if trials were over budget and none was compared,
/// or if a proof that was demanded is unknown. Else 0.
int exitStatus(const Report &report);

/// Like a compiler's messages; in colour if the stream has colours enabled.
/// LLVM's file streams start with them enabled, terminal or not, so call
/// `out.enable_colors(out.has_colors())` first.
void writeText(const Report &report, llvm::raw_ostream &out);
void writeError(const LocatedError &error, llvm::raw_ostream &out);

void writeJson(const Report &report, llvm::raw_ostream &out);
/// The same, with the keys of `more` beside its own or in their place.
void writeJsonWith(const Report &report, llvm::json::Object more,
                   llvm::raw_ostream &out);
/// One finding as `writeJson` gives it.
llvm::json::Value toJson(const Finding &finding);

} // namespace bittrue
