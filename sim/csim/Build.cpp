#include "sim/csim/Build.h"

#include "sim/csim/HeaderCache.h"
#include "support/Installation.h"
#include "support/ReplaceFile.h"
#include "support/TextFile.h"
#include "support/process/Process.h"

#include "llvm/Object/ObjectFile.h"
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

/// Whether the tool was killed, ran out of room or is not the one that the
/// plugin was built for, which says nothing of the C++.
bool wasCutShort(const Ending &ending) {
  if (ending.how == Ending::How::Signalled &&
      llvm::is_contained({SIGHUP, SIGINT, SIGKILL, SIGTERM, SIGXCPU, SIGXFSZ},
                         ending.code))
    return true;
  return llvm::any_of(std::array{"IO failure on output stream",
                                 "LLVM ERROR: out of memory",
                                 "unable to load plugin"},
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

bool Build::hasChecks() const {
  return !unit.usersFolder.empty() && !options.elapsed;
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
  // The plugin takes no system header for the user's code.
  for (const std::string &include : includeFolders())
    command.insert(command.end(), {"-isystem", include});
  if (hasChecks())
    command.insert(
        command.end(),
        {// The plugin makes signed numbers wrap, once it has seen which they
         // are.
         "-fno-wrapv", "-fwrapv-pointer",
         // These mark where variables are declared and where functions end.
         "-ftrivial-auto-var-init=pattern", "-fsanitize=return",
         "-fsanitize-trap=return", "-Xclang", "-disable-lifetime-markers",
         // Places and names for findings.
         "-gline-tables-only", "-fdebug-compilation-dir=.",
         "-fno-discard-value-names", "-D_GLIBCXX_ASSERTIONS"});
  return command;
}

BuildResult Build::runTool(std::vector<std::string> arguments) {
  std::string tool = arguments.front();
  auto process = Process::start({std::move(arguments)});
  if (!process)
    return {Status::NoTool, toString(process.takeError())};
  Allowance allowance(options.compileLimit);
  Ending ending = (*process)->finish(allowance, abandoned);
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
  // Without -c, linker flags in clang's configuration, as in conda's, ask for a
  // link too.
  command.insert(command.end(),
                 {"-fpch-instantiate-templates", "-fno-temp-file", "-c", "-x",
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
  if (!unit.usersFolder.empty())
    command.insert(command.end(),
                   {"-iquote", unit.usersFolder,
                    "-fplugin=" + installedPath("libexec/bittrue/checks.so"),
                    "-fplugin-arg-csim-" + declarations.path()});
  if (hasChecks())
    command.emplace_back("-fplugin-arg-csim-check");
  llvm::append_range(command, more);
  command.insert(command.end(), {"-fno-temp-file", "-c", "-x", "c++",
                                 source.path(), "-o", object.path()});
  return runTool(std::move(command));
}

BuildResult Build::compileOnCache() {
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
  return compiled;
}

BuildResult Build::build() {
  if (std::ofstream file(source.path()); !(file << unit.text).flush())
    return {Status::NoTool, "cannot write " + source.path()};

  BuildResult compiled = compileOnCache();
  // Code that is to be timed must be what was asked for.
  if (compiled.status == Status::TimedOut && !abandoned && !options.elapsed &&
      std::exchange(options.optimize, false))
    compiled = compileOnCache();
  if (compiled.status != Status::Built)
    return compiled;
  if (std::ifstream file(declarations.path());
      !unit.usersFolder.empty() && !compiled.declared.read(file))
    return {Status::NoTool, options.compiler + " did not run bittrue's plugin"};
  // Through the compiler's driver, linking would cost ten times as much. The
  // host supplies the libraries, and writes over the data before each trial.
  BuildResult linked =
      runTool({toolPath("ld"), "-shared", "-z", "norelro", "--eh-frame-hdr",
               object.path(), "-o", library()});
  return linked.status == Status::Built ? compiled : linked;
}

std::set<std::string> Build::undefinedSymbols() const {
  using llvm::object::ObjectFile, llvm::object::SymbolRef;
  std::set<std::string> names;
  if (auto file =
          llvm::expectedToOptional(ObjectFile::createObjectFile(object.path())))
    for (const SymbolRef &symbol : file->getBinary()->symbols())
      if (llvm::expectedToOptional(symbol.getFlags()).value_or(0) &
          SymbolRef::SF_Undefined)
        names.emplace(llvm::expectedToOptional(symbol.getName()).value_or(""));
  return names;
}

} // namespace bittrue
