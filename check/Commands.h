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
};
llvm::Expected<Kernel> loadKernel(const KernelFile &file);

struct CheckRequest {
  KernelFile kernel;
  CheckOptions options = {};
  /// The values of `--input`, `--expect` and `--range`.
  std::vector<std::string> inputs = {}, expected = {}, ranges = {};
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
};
llvm::Expected<Report> checkFile(const CheckRequest &request);
/// The same for a kernel that is loaded; `request.kernel` is not read.
llvm::Expected<Report> checkKernel(const Kernel &kernel,
                                   const CheckRequest &request,
                                   std::vector<Rival> others = {});

/// Holds the interpreter to the answers that come through the socket. There is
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

struct RunRequest {
  KernelFile kernel;
  EngineKind engine = EngineKind::Interp;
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
