#include "sim/csim/Build.h"

#include "ir/TextFile.h"
#include "sim/Installation.h"
#include "sim/csim/HeaderCache.h"
#include "sim/data/ReplaceFile.h"
#include "sim/worker/Process.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Regex.h"

#include <csignal>
#include <fstream>
#include <sys/mman.h>
#include <unistd.h>

namespace fs = llvm::sys::fs;

namespace bittrue {
namespace {

using Status = BuildResult::Status;

/// The first error in a compiler's messages. If it lies in one of `headers`,
/// its place is that of the first note that leads out of them.
BuildResult firstError(const Ending &ending, llvm::StringRef tool,
                       llvm::ArrayRef<std::string> headers) {
  static const llvm::Regex diagnostic(
      "^(.*):([0-9]+):([0-9]+): (fatal error|error|note): (.*)$");
  BuildResult result{Status::Rejected};
  for (llvm::StringRef line : llvm::split(ending.errors, '\n')) {
    llvm::SmallVector<llvm::StringRef> parts;
    if (!diagnostic.match(line, &parts))
      continue;
    if (result.message.empty())
      result.message = parts[5];
    if (llvm::any_of(headers, [&](const std::string &folder) {
          return parts[1].starts_with(folder + "/");
        }))
      continue;
    result.location.file = parts[1];
    parts[2].getAsInteger(10, result.location.line);
    parts[3].getAsInteger(10, result.location.column);
    break;
  }
  if (result.message.empty())
    result.message =
        (tool + " " + toString(ending) + (ending.errors.empty() ? "" : ": ") +
         llvm::StringRef(ending.errors).split('\n').first)
            .str();
  return result;
}

/// Whether the tool was killed or ran out of room, which says nothing of the
/// C++.
bool wasCutShort(const Ending &ending) {
  if (ending.how == Ending::How::Signalled &&
      llvm::is_contained({SIGHUP, SIGINT, SIGKILL, SIGTERM, SIGXCPU, SIGXFSZ},
                         ending.code))
    return true;
  return llvm::any_of(
      std::array{"IO failure on output stream", "LLVM ERROR: out of memory"},
      [&](const char *words) {
        return llvm::StringRef(ending.errors).contains(words);
      });
}

} // namespace

ScratchFile::ScratchFile() : descriptor(memfd_create("csim", MFD_CLOEXEC)) {}
ScratchFile::~ScratchFile() { close(descriptor); }

std::string ScratchFile::path() const {
  return "/proc/" + std::to_string(getpid()) + "/fd/" +
         std::to_string(descriptor);
}

Build::Build(Unit unit, CsimOptions options)
    : unit(std::move(unit)), options(std::move(options)),
      result(std::async(std::launch::async, [this] { return build(); })) {}

Build::~Build() {
  abandoned = true;
  result.wait();
}

std::vector<std::string> Build::includeFolders() const {
  if (options.hlsInclude.empty())
    return {bundledHlsInclude()};
  llvm::SmallString<128> given(options.hlsInclude);
  std::ignore = fs::make_absolute(given);
  return {given.str().rtrim('/').str(), bundledHlsInclude()};
}

std::vector<std::string> Build::compilerCommand() const {
  std::vector<std::string> command = {
      options.compiler, "-std=c++20", options.optimize ? "-O2" : "-O0", "-w",
      "-fPIC", "-fvisibility=hidden", "-fwrapv", "-fno-strict-aliasing",
      "-fno-strict-return", "-ffp-contract=off",
      // So that libm, not the optimiser, computes the math functions.
      "-fno-builtin", "-fno-caret-diagnostics", "-fno-color-diagnostics",
      "-fno-crash-diagnostics", "-fbracket-depth=2048",
      // HLS code is written for compilers older than C++17.
      "-Wno-register", "-Wno-c++11-narrowing",
      // The cache goes by the contents of headers, not by their dates.
      "-Xclang", "-fno-pch-timestamp",
      // On Arm, clang otherwise stops at 128 bits.
      "-Xclang", "-fexperimental-max-bitint-width=8388608"};
  for (const std::string &include : includeFolders())
    command.insert(command.end(), {"-I", include});
  return command;
}

BuildResult Build::runTool(std::vector<std::string> arguments) {
  std::string tool = arguments.front();
  auto process = Process::start({std::move(arguments)});
  if (!process)
    return {Status::NoTool, toString(process.takeError())};
  // A tool writes nothing there, so this waits for its end in short spells.
  Deadline limit = deadlineAfter(options.compileLimit);
  for (Deadline spell; spell < limit && !abandoned;) {
    spell = std::min(limit, deadlineAfter(std::chrono::milliseconds(10)));
    if (!(*process)->receive(1, spell) && deadlineAfter({}) < spell)
      break;
  }
  Ending ending = (*process)->finish(abandoned ? deadlineAfter({}) : limit);
  if (ending.succeeded())
    return {};
  if (ending.how == Ending::How::TimedOut)
    return {Status::TimedOut, tool + " " + toString(ending)};
  BuildResult failure = firstError(ending, tool, includeFolders());
  if (wasCutShort(ending))
    failure.status = Status::NoTool;
  return failure;
}

BuildResult Build::precompile(const std::string &header,
                              const std::string &output) {
  std::vector<std::string> command = compilerCommand();
  // A compiler that is stopped would leave its own temporary file in the cache.
  ScratchFile draft;
  command.insert(command.end(),
                 {"-fpch-instantiate-templates", "-fno-temp-file", "-x",
                  "c++-header", header, "-o", draft.path()});
  BuildResult compiled = runTool(std::move(command));
  if (compiled.status != Status::Built)
    return compiled;
  llvm::Expected<std::string> bytes = readFile(draft.path());
  if (llvm::Error error =
          bytes ? replaceFile(output, *bytes) : bytes.takeError())
    return {Status::NoTool, toString(std::move(error))};
  return compiled;
}

BuildResult Build::compile(llvm::ArrayRef<std::string> more) {
  std::vector<std::string> command = compilerCommand();
  llvm::append_range(command, unit.flags);
  llvm::append_range(command, more);
  command.insert(command.end(), {"-fno-temp-file", "-c", "-x", "c++",
                                 source.path(), "-o", object.path()});
  return runTool(std::move(command));
}

BuildResult Build::build() {
  if (std::ofstream file(source.path()); !(file << unit.text).flush())
    return {Status::NoTool, "cannot write " + source.path()};

  std::optional<std::string> precompiled;
  if (!unit.prologue.empty())
    precompiled = precompiledHeader(
        unit.prologue, compilerCommand(), includeFolders(),
        [&](const std::string &header, const std::string &output) {
          return precompile(header, output).status == Status::Built;
        });
  BuildResult compiled =
      precompiled ? compile({"-include-pch", *precompiled}) : compile({});
  // The fault may be that of a damaged or stale cache.
  if (precompiled && compiled.status == Status::Rejected) {
    compiled = compile({});
    if (compiled.status == Status::Built)
      std::ignore = fs::remove(*precompiled);
  }
  if (compiled.status != Status::Built)
    return compiled;
  // Through the compiler's driver, linking would cost ten times as much. The
  // host supplies the libraries, and writes over the data before each trial.
  return runTool({"ld", "-shared", "-z", "norelro", "--eh-frame-hdr",
                  object.path(), "-o", library()});
}

} // namespace bittrue
