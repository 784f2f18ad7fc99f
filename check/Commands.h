// What each command of the program does, as one call from the user's words to a
// report. An error is a Refusal.
#pragma once

#include "check/Check.h"
#include "check/inputs/Dyadic.h"

namespace bittrue {

struct KernelFile {
  std::string path;
  /// The value of `--top`.
  std::string top = {};
  /// Further sources of a kernel of C++.
  std::vector<std::string> more = {};
  /// The value of `--rounding`.
  std::string rounding = {};
  /// What the file holds, or one section of it, if that has been read.
  std::shared_ptr<const Module> module = nullptr;
};
/// Of IR.
llvm::Expected<Kernel> loadKernel(const KernelFile &file);
llvm::Error refuseCpp(const KernelFile &file, llvm::StringRef command);

struct CheckRequest {
  KernelFile kernel;
  CheckOptions options = {};
  /// The values of `--input`, `--expect` and `--range`.
  std::vector<std::string> inputs = {}, expected = {}, ranges = {};
  /// The value of `--layers`.
  std::string layers = {};
  std::optional<uint64_t> trials = {};
  uint64_t seed = 1;
  /// JSON with `inputs` and maybe `expected`, for where no flag gives them.
  std::string data = {};
  /// Whether the user gave `--engines` and `--opt`, which a reproducer else
  /// chooses.
  bool choseEngines = false, choseOpt = false;
  /// Of a reference: the numbers that it has, and as in InputOptions.
  std::vector<Dyadic> constants = {};
  bool hasModerateFloats = false;
  /// Whether `ranges` have a use beside generating inputs.
  bool hasOpenRanges = false;
};
/// Reads the projects that the request names, and leaves the other side's C++
/// in the options of C-sim. Gives the kernel if it is C++; else the request's
/// is a file of IR.
llvm::Expected<std::optional<Kernel>> settleSides(CheckRequest &request);
/// The same, and then loads a kernel of either kind.
llvm::Expected<Kernel> loadKernel(CheckRequest &request);
/// Reports quote the text that was read, which a pipe would not give again.
void keepSources(const Kernel &kernel, Report &report);

llvm::Expected<Report> checkFile(const CheckRequest &request);
/// The same for a kernel that is loaded; `request.kernel` is not read.
llvm::Expected<Report> checkKernel(const Kernel &kernel,
                                   const CheckRequest &request,
                                   std::vector<Rival> others = {});

/// Holds the kernel to the answers that come through the socket. There is
/// no lint, and no other engine.
llvm::Expected<Report> checkReference(CheckRequest request, int socket);

/// The user's data, and the means to generate more. They refer to the kernel
/// and the request. `wraps` as in DataRequest.
llvm::Expected<CheckInputs> inputsFor(const Kernel &kernel,
                                      const CheckRequest &request,
                                      std::vector<Note> &warnings,
                                      bool wraps = false);
/// Generates the arguments that the data lacks, by the request's flags.
llvm::Error fillMissing(DataSet &data, const Kernel &kernel,
                        const CheckRequest &request);
/// A flag that would have no effect must not pass for one that had.
llvm::Error checkCsimFlags(const CsimOptions &csim, bool runsCsim,
                           llvm::StringRef flag);
/// A Refusal if the value of `flag` is a file that the request reads.
llvm::Error refuseToOverwrite(const CheckRequest &request, llvm::StringRef flag,
                              llvm::StringRef output);

/// `check --fix`: the report on the file as it is, and what was written to
/// `output`.
llvm::Expected<Report> fixFile(const CheckRequest &request,
                               llvm::StringRef output);

struct ProfileRequest {
  CheckRequest check;
  /// Where to write line coverage; may be empty.
  std::string lcov = {};
};
llvm::Expected<Report> profileFile(const ProfileRequest &request);

struct TuneRequest {
  /// Its tolerance and its SQNR are part of the budget.
  CheckRequest check;
  std::string out;
  /// The least share of top classes that stay as they are.
  std::optional<double> sameClass = {};
  /// The names of the types that stay as given.
  std::vector<std::string> pins = {};
};
llvm::Expected<Report> tuneFile(TuneRequest request);

struct RunRequest {
  KernelFile kernel;
  /// By default the interpreter, or C-sim for a kernel of C++.
  std::optional<EngineKind> engine = {};
  EngineOptions options = {};
  /// The values of `--input` and `--output`.
  std::vector<std::string> inputs = {}, outputs = {};
  llvm::raw_ostream *progress = nullptr;
};
/// An output that goes to a file is in the report only with `showsWritten`,
/// and for one sample.
llvm::Expected<Report> runFile(const RunRequest &request,
                               bool showsWritten = true);

llvm::Expected<Report> lintFile(llvm::StringRef path);

} // namespace bittrue
