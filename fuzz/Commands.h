// What each command of the program does, as one call from the user's words to a
// report. An error is a Refusal.
#pragma once

#include "sim/check/Check.h"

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
};
llvm::Expected<Report> checkFile(const CheckRequest &request);
/// The same for a kernel that is loaded; `request.kernel` is not read.
llvm::Expected<Report> checkKernel(const Kernel &kernel,
                                   const CheckRequest &request,
                                   std::vector<Rival> others = {});
/// The answers that the request gives, if any.
llvm::Expected<std::vector<Answers>>
expectedBy(const Kernel &kernel, const CheckRequest &request,
           std::vector<Note> *warnings = nullptr);

struct RunRequest {
  KernelFile kernel;
  EngineKind engine = EngineKind::Interp;
  EngineOptions options = {};
  /// The values of `--input` and `--output`.
  std::vector<std::string> inputs = {}, outputs = {};
};
llvm::Expected<Report> runFile(const RunRequest &request);

llvm::Expected<Report> lintFiles(llvm::ArrayRef<std::string> paths);

} // namespace bittrue
