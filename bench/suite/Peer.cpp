#include "bench/suite/Peer.h"

#include "check/Commands.h"
#include "check/inputs/Inputs.h"
#include "support/Installation.h"
#include "support/process/Process.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace bittrue::bench {

double secondsOf(llvm::function_ref<void()> work) {
  auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start)
      .count();
}

void besidePeer(benchmark::State &state, const Timed &ours, const Timed &peer) {
  double bestOurs = HUGE_VAL, bestPeer = HUGE_VAL;
  while (state.KeepRunning()) {
    double seconds = ours();
    state.SetIterationTime(seconds);
    bestOurs = std::min(bestOurs, seconds);
    bestPeer = std::min(bestPeer, peer());
  }
  state.counters["ours_ms"] = bestOurs * 1e3;
  state.counters["peer_ms"] = bestPeer * 1e3;
  state.counters["speedup"] = bestPeer / bestOurs;
}

static Ending endingOf(std::vector<std::string> command,
                       llvm::StringRef input = "", int status = 0) {
  std::string program = command.front();
  Ending ending =
      must(runProcess({std::move(command)}, input, std::chrono::minutes(10)));
  if (ending.how != Ending::How::Exited || ending.code != status)
    must(couldNotRun({}, program + " " + toString(ending) + "\n" +
                             ending.output + ending.errors));
  return ending;
}

std::string outputOf(std::vector<std::string> command, llvm::StringRef input) {
  return endingOf(std::move(command), input).output;
}

const char *vendorHeaders(benchmark::State &state) {
  const char *folder = std::getenv("BITTRUE_VENDOR_HLS");
  if (!folder)
    state.SkipWithError("BITTRUE_VENDOR_HLS does not name the peer's headers");
  return folder;
}

std::string sourcePath(llvm::StringRef relative) {
  return (BITTRUE_SOURCE_DIR "/" + relative).str();
}

Kernel kernelAt(llvm::StringRef relative) {
  return must(loadKernel({sourcePath(relative)}));
}

std::vector<Trial> trialsFor(const Kernel &kernel, size_t count) {
  return must(generateInputs(kernel.declared, {.seed = 1, .trials = count}))
      ->next(count);
}

std::string withMain(const Kernel &kernel, const Trial &trial, unsigned calls) {
  std::string globals, loads;
  std::vector<std::string> names, types;
  for (auto [port, tensor] : llvm::zip(kernel.declared.arguments, trial)) {
    std::string type =
        llvm::formatv("memref<{0:$[x]}xi{1}>",
                      llvm::make_range(port.shape.begin(), port.shape.end()),
                      port.type.width);
    // A dense attribute in hex takes whole bytes for each element.
    std::string bytes;
    for (size_t cell = 0; cell < tensor.size(); ++cell)
      bytes += llvm::toHex(tensor.bytes().slice(cell * tensor.stride(),
                                                (port.type.width + 7) / 8));
    globals += llvm::formatv("memref.global @{0} : {1} = dense<\"0x{2}\">\n",
                             port.name, type, bytes);
    loads +=
        llvm::formatv("%{0} = memref.get_global @{0} : {1}\n", port.name, type);
    names.push_back("%" + port.name);
    types.push_back(type);
  }
  return llvm::formatv(R"({0}{1}
    func.func @main() -> i32 {{
      {2}
      affine.for %call = 0 to {3} {{
        func.call @{4}({5}) {{no_inline} : ({6}) -> ()
      }
      %status = arith.constant 0 : i32
      return %status : i32
    })",
                       kernel.module->source(), globals, loads, calls,
                       kernel.top, llvm::join(names, ", "),
                       llvm::join(types, ", "));
}

const std::vector<std::string> lowering = {
    "mlir-opt-22",       "--convert-linalg-to-loops",
    "--lower-affine",    "--convert-scf-to-cf",
    "--convert-to-llvm", "--reconcile-unrealized-casts"};

double timeRunner(llvm::StringRef program, unsigned optLevel) {
  std::string command = llvm::formatv(
      "{0} | mlir-runner-22 -O{1} -e main -entry-point-result=i32",
      llvm::join(lowering, " "), optLevel);
  return secondsOf([&] { outputOf({"sh", "-c", command}, program); });
}

double timeTrivialRunner() {
  return timeRunner("func.func @main() -> i32 {\n"
                    "%status = arith.constant 0 : i32\n"
                    "return %status : i32\n}",
                    0);
}

double timeBittrue(benchmark::State &state, std::vector<std::string> flags,
                   int status) {
  // The peak of a child of this process would start from that of this process.
  flags.insert(flags.begin(),
               {"time", "--format=%M", installedPath("bin/bittrue")});
  Ending ending;
  double seconds = secondsOf([&] { ending = endingOf(flags, "", status); });
  llvm::StringRef errors = llvm::StringRef(ending.errors).rtrim();
  state.counters["peak_MB"] =
      std::stod(errors.substr(errors.rfind('\n') + 1).str()) / 1024;
  return seconds;
}

} // namespace bittrue::bench
