#include "sim/csim/Compiler.h"

#include "sim/csim/HeaderCache.h"
#include "support/Installation.h"
#include "support/ReplaceFile.h"
#include "support/Stored.h"
#include "support/TextFile.h"
#include "support/process/Process.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

#include <csignal>
#include <fstream>
#include <list>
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
    result.location.file = llvm::sys::path::remove_leading_dotslash(parts[1]);
    parts[2].getAsInteger(10, result.location.line);
    parts[3].getAsInteger(10, result.location.column);
    break;
  }
  // The linker names files that are in memory.
  if (llvm::StringRef errors = ending.errors;
      result.message.empty() && errors.contains("multiple definition of"))
    result.message =
        errors.substr(errors.find("multiple definition of"))
            .take_until([](char each) { return each == ';' || each == '\n'; });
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

bool isMacroFlag(llvm::StringRef flag) {
  return flag.starts_with("-D") || flag.starts_with("-U") ||
         flag.starts_with("-f");
}

} // namespace

ScratchFile::ScratchFile() : descriptor(memfd_create("csim", MFD_CLOEXEC)) {}
ScratchFile::~ScratchFile() { close(descriptor); }

std::string ScratchFile::path() const {
  return "/proc/" + std::to_string(getpid()) + "/fd/" +
         std::to_string(descriptor);
}

std::vector<std::string> Compiler::includeFolders() const {
  if (options.hlsInclude.empty())
    return {bundledHlsInclude()};
  llvm::SmallString<128> given(options.hlsInclude);
  std::ignore = fs::make_absolute(given);
  return {given.str().rtrim('/').str(), bundledHlsInclude()};
}

bool Compiler::hasChecks(const Unit &unit) const {
  return !unit.path.empty() && !options.elapsed;
}

std::vector<std::string> Compiler::compilerCommand(const Unit &unit) const {
  std::vector<std::string> command = {
      options.compiler, unit.isC() ? "-std=gnu17" : "-std=c++20",
      options.optimize ? "-O2" : "-O0", "-w", "-fPIC", "-fvisibility=hidden",
      "-fwrapv", "-fno-strict-aliasing", "-fno-strict-return",
      "-ffp-contract=off",
      // So that libm, not the optimiser, computes the math functions.
      "-fno-builtin", "-fno-caret-diagnostics", "-fno-color-diagnostics",
      "-fno-crash-diagnostics", "-fbracket-depth=2048",
      // HLS code is written for compilers older than C++17.
      "-Wno-register", "-Wno-c++11-narrowing", "-Wno-dynamic-exception-spec",
      "-Wno-implicit-int", "-Wno-implicit-function-declaration",
      // The cache goes by the contents of headers, not by their dates.
      "-Xclang", "-fno-pch-timestamp",
      // On Arm, clang otherwise stops at 128 bits.
      "-Xclang", "-fexperimental-max-bitint-width=8388608"};
  // The plugin takes no system header for the user's code.
  for (const std::string &include : includeFolders())
    command.insert(command.end(), {"-isystem", include});
  // These may change what the precompiled headers say.
  llvm::copy_if(options.cpp.flagsFor(unit.path), std::back_inserter(command),
                isMacroFlag);
  if (options.observes)
    command.push_back("-DBITTRUE_AP_OBSERVED=" + std::to_string(observation));
  if (hasChecks(unit))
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

BuildResult Compiler::runTool(std::vector<std::string> arguments) const {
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

BuildResult Compiler::precompile(const Unit &unit, const std::string &header,
                                 const std::string &output) const {
  std::vector<std::string> command = compilerCommand(unit);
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

BuildResult Compiler::compile(const Unit &unit,
                              llvm::ArrayRef<std::string> words,
                              const std::string &object) const {
  std::vector<std::string> command = compilerCommand(unit);
  std::optional<std::string> precompiled;
  if (!unit.prologue.empty())
    precompiled = precompiledHeader(
        unit.prologue, command, includeFolders(),
        [&](const std::string &header, const std::string &output) {
          return precompile(unit, header, output).status == Status::Built;
        });

  std::list<ScratchFile> files;
  bool isWritten = true;
  auto scratch = [&](llvm::StringRef text) {
    std::ofstream file(files.emplace_back().path());
    isWritten &= (file << std::string_view(text)).flush().good();
    return files.back().path();
  };
  std::string declarations = scratch("");
  if (!unit.path.empty()) {
    llvm::StringRef folder = llvm::sys::path::parent_path(unit.path);
    llvm::append_values(command, "-iquote", folder.empty() ? "." : folder.str(),
                        "-fplugin=" +
                            installedPath("libexec/bittrue/checks.so"),
                        "-fplugin-arg-csim-out=" + declarations);
    for (const std::string &flag : options.cpp.flagsFor(unit.path))
      if (!isMacroFlag(flag))
        command.push_back(flag);
    for (const auto &[path, text] : options.cpp.texts)
      if (!llvm::is_contained(options.cpp.files, path))
        llvm::append_values(command, "-Xclang", "-remap-file", "-Xclang",
                            path + ";" + scratch(text));
  }
  for (const std::string &word : words)
    command.push_back("-fplugin-arg-csim-" + word);
  std::string bitcode = scratch("");
  if (hasChecks(unit) && !object.empty())
    llvm::append_values(command, "-fplugin-arg-csim-check",
                        "-fplugin-arg-csim-bitcode=" + bitcode);
  if (options.observes && !object.empty())
    command.emplace_back("-fplugin-arg-csim-observe");
  llvm::append_values(command, "-x", unit.isC() ? "c" : "c++",
                      scratch(unit.text));
  if (object.empty())
    command.emplace_back("-fsyntax-only");
  else
    llvm::append_values(command, "-fno-temp-file", "-c", "-o", object);
  if (!isWritten)
    return {Status::NoTool, "cannot write " + files.back().path()};

  std::vector<std::string> quicker = command;
  if (precompiled)
    llvm::append_values(quicker, "-include-pch", *precompiled);
  BuildResult compiled = runTool(std::move(quicker));
  // The fault may be that of a damaged or stale cache.
  if (precompiled && compiled.status == Status::Rejected &&
      compiled.location.file != testbenchFile) {
    compiled = runTool(std::move(command));
    if (compiled.status == Status::Built)
      std::ignore = fs::remove(*precompiled);
  }
  if (compiled.status == Status::Built && !unit.path.empty() &&
      !stored::fromText(
          llvm::expectedToOptional(readFile(declarations)).value_or(""),
          compiled.declared))
    return {Status::NoTool, options.compiler + " did not run bittrue's plugin"};
  compiled.bitcodes = {
      llvm::expectedToOptional(readFile(bitcode)).value_or("")};
  return compiled;
}

BuildResult Compiler::link(std::vector<std::string> objects,
                           const std::string &library) const {
  // Through the compiler's driver, linking would cost ten times as much. The
  // host supplies the libraries, and writes over the data before each trial.
  objects.insert(objects.begin(), {toolPath("ld"), "-shared", "-z", "norelro",
                                   "--eh-frame-hdr", "-o", library});
  return runTool(std::move(objects));
}

} // namespace bittrue
