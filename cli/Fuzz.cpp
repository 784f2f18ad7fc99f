#include "cli/Fuzz.h"

#include "fuzz/campaign/Campaign.h"
#include "fuzz/campaign/KnownFaults.h"
#include "fuzz/reduce/Reducer.h"
#include "support/Limits.h"

#include "llvm/Support/Threading.h"

#include <csignal>

namespace bittrue::cli {
namespace {

/// The signal that asked the campaign to stop.
std::atomic<int> interrupt = 0;

void addOutFlag(CLI::App &command, std::string &path, const char *form,
                const char *help) {
  command.add_option("--out", path, help)->required()->type_name(form);
}

void addShardFlag(CLI::App &command, FuzzRequest &request) {
  command
      .add_option_function<std::string>(
          "--shard",
          [&](const std::string &text) {
            auto [share, all] = llvm::StringRef(text).split('/');
            if (share.getAsInteger(10, request.shard) ||
                all.getAsInteger(10, request.shards) ||
                request.shard >= request.shards || request.shards > UINT32_MAX)
              throw CLI::ValidationError(
                  "--shard",
                  "'" + text + "' is not I/N with I from 0 to N - 1");
          },
          "Check only the programs whose index leaves I when divided by N")
      ->type_name("I/N");
}

void addFuzzFlags(CLI::App &command, FuzzRequest &request) {
  Settings &settings = request.settings;
  auto addNumber = [&](const char *name, uint64_t least, uint64_t most,
                       std::function<void(uint64_t)> set, const char *help) {
    command.add_option_function<uint64_t>(name, std::move(set), help)
        ->transform(atLeast(least))
        ->check(CLI::Range(least, most).description(""))
        ->type_name("N");
  };
  auto addText = [&](const char *name, std::string &text, const char *form,
                     const char *help) {
    command.add_option(name, text, help)
        ->check([](const std::string &given) -> std::string {
          return given.empty() ? "its value is empty" : "";
        })
        ->type_name(form);
  };
  addOutFlag(command, request.folder, "DIR",
             "The campaign's folder; the same command goes on with it");
  addNumber(
      "--programs", 1, UINT64_MAX, [&](uint64_t n) { request.programs = n; },
      "Programs in the whole campaign; 1000 if --seconds is not given");
  addNumber(
      "--seconds", 1, UINT64_MAX, [&](uint64_t n) { request.seconds = n; },
      "Start no program after this time");
  addNumber(
      "--seed", 0, UINT64_MAX, [&](uint64_t n) { settings.seed = n; },
      "Equal seeds give equal programs (default 1)");
  addShardFlag(command, request);
  addEnginesFlag(command, settings.engines);
  addNumber(
      "--max-width", 1, limits::width,
      [&](uint64_t n) { settings.maxWidth = n; },
      "The widest value, in bits (default 320)");
  addNumber(
      "--opt", 0, 3, [&](uint64_t n) { settings.opt = n; },
      "The JIT's optimisation level; by default 2 for one program in four, "
      "and else 0");
  command.add_flag("--tosa", settings.tosa,
                   "Generate TOSA graphs, not source programs");
  addText("--dialect", settings.dialect, "NAME",
          "Generate functions of arith, memref, tensor or vector instead");
  addText("--pipeline", settings.pipeline, "TEXT",
          "Also test these MLIR passes; `random` draws some, and `llvm` is the "
          "whole lowering");
  addText("--compiler", settings.compiler, "CMD",
          "Also test a command that reads and writes MLIR");
  addText("--frontend", settings.frontend, "CMD",
          "Test a command that reads Allo source and writes its IR and C++");
  addText("--fault", settings.fault, "NAME",
          "Seed a bug, to test the tester; an unknown name lists them all");
  addText("--hls-include", settings.hlsInclude, "DIR",
          "C-sim uses these headers in place of the bundled ones");
  addNumber(
      "--timeout", 1, 1 << 20, [&](uint64_t n) { settings.timeout = n; },
      "Seconds after which a compiler or its code counts as hung (default 20)");
  addNumber(
      "--effort", 0, 1 << 20, [&](uint64_t n) { settings.effort = n; },
      "Set the prover on each transformed program, with this many times the "
      "steps of a check (default 0)");
  request.jobs = llvm::hardware_concurrency().compute_thread_count();
  addNumber(
      "--jobs", 1, 1024, [&](uint64_t n) { request.jobs = n; },
      "Workers; all cores by default");
}

struct Arguments {
  Output output;
  FuzzRequest fuzz;
  CheckRequest check;
  std::vector<std::string> folders;
  std::string out;
  std::optional<std::string> baseline, newBaseline;
};

llvm::Expected<Report> fuzzWithBaseline(const Arguments &all) {
  FuzzRequest request = all.fuzz;
  KnownFaults known;
  if (all.baseline)
    if (llvm::Error error =
            KnownFaults::load(*all.baseline, request.settings).moveInto(known))
      return error;
  for (int signal : {SIGINT, SIGTERM})
    std::signal(signal, [](int caught) { interrupt = caught; });
  llvm::Expected<Report> report =
      fuzz(request, all.output.progress(), interrupt);
  if (!report)
    return report;
  known.describe(*report);
  if (all.newBaseline && report->programs > 0U)
    if (llvm::Error error =
            known.write(*all.newBaseline, request.folder, *report))
      return error;
  return report;
}

int runFuzz(const Arguments &all) {
  int status = all.output.finish(fuzzWithBaseline(all));
  // Whoever started bittrue must see that it did not run to its end.
  if (interrupt) {
    std::signal(interrupt, SIG_DFL);
    std::raise(interrupt);
  }
  return status;
}

} // namespace

void addFuzzCommands(CLI::App &app, int &status) {
  auto given = std::make_shared<Arguments>();
  auto add = [&](const char *name, const char *help,
                 int (*run)(const Arguments &)) -> CLI::App & {
    return *app.add_subcommand(name, help)->callback([&status, given, run] {
      status = run(*given);
    });
  };

  CLI::App &fuzz =
      add("fuzz", "Generate programs, check them, reduce and group what fails",
          runFuzz);
  addFuzzFlags(fuzz, given->fuzz);
  fuzz.add_option("--baseline", given->baseline,
                  "Steer away from the frontend's faults that this file knows")
      ->needs("--frontend")
      ->type_name("F.json");
  fuzz.add_option("--write-baseline", given->newBaseline,
                  "Write the findings to this file, with those of --baseline")
      ->needs("--frontend")
      ->type_name("F.json");

  CLI::App &reduce =
      add("reduce", "Shrink a program that fails `check` with the same flags",
          [](const Arguments &all) {
            prestart(all.check.options);
            return all.output.finish(reduceFile(
                all.check, all.out, all.output.strict, all.output.progress()));
          });
  addKernelFlags(reduce, given->check.kernel);
  reduce.remove_option(reduce.get_option("--rounding"));
  addOutFlag(reduce, given->out, "F.mlir", "The reproducer to write");
  addCheckFlags(reduce, given->check);
  // A reproducer has one input, and no place for these.
  for (const char *flag : {"--sqnr", "--depth"})
    reduce.remove_option(reduce.get_option(flag));

  CLI::App &join =
      add("merge", "Join the shards of a campaign", [](const Arguments &all) {
        return all.output.finish(merge(all.folders, all.out));
      });
  join.add_option("shards", given->folders, "Their folders")
      ->required()
      ->type_name("DIR");
  addOutFlag(join, given->out, "DIR", "The folder of the whole campaign");

  for (CLI::App *command : {&fuzz, &reduce, &join})
    addOutputFlags(*command, given->output);
}

} // namespace bittrue::cli
