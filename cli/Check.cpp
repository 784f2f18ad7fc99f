#include "cli/Check.h"

#include "check/Files.h"
#include "check/baseline/Baseline.h"
#include "check/cpp/Project.h"

namespace bittrue::cli {
namespace {

struct CheckCall {
  std::vector<std::string> paths;
  CheckRequest request;
  std::optional<std::string> fix, baseline, newBaseline;
  std::string lcov;
  TuneRequest tuning = {};
  double effort = 1;
  int socket = -1;
  Output output;

  int finish(llvm::Expected<Report> report) const {
    if (report && newBaseline)
      if (llvm::Error error = writeBaseline(*newBaseline, *report))
        return fail(std::move(error));
    if (report && baseline) {
      if (llvm::Error error = applyBaseline(*baseline, *report, &request))
        return fail(std::move(error));
    } else if (report && newBaseline) {
      report->known = std::exchange(report->findings, {}).size();
    }
    return output.finish(std::move(report));
  }
};

void addFileFlags(CLI::App &command, CheckCall &call) {
  command
      .add_option("kernels", call.paths,
                  "The IR or the models: files, folders to search for .mlir, "
                  ".tflite and .onnx files, or - for standard input. Or one "
                  "kernel of C++: its sources, its "
                  "hls_config.cfg or its hls4ml folder")
      ->transform(inputPath())
      ->required()
      ->type_name("K");
  CLI::Option *known =
      command
          .add_option("--baseline", call.baseline,
                      "Leave out the findings that this file knows")
          ->type_name("F.json");
  command
      .add_option("--write-baseline", call.newBaseline,
                  "Write all findings to this file, as known")
      ->type_name("F.json")
      ->excludes(known);
}

/// Those of `check`, for a command that runs the kernel alone.
void addLoneFlags(CLI::App &command, CheckRequest &request) {
  addKernelFlags(command, request.kernel);
  addCheckFlags(command, request);
  for (const char *flag : {"--engines", "--against", "--pipeline", "--compiler",
                           "--opt", "--hls-source", "--calls"})
    command.remove_option(command.get_option(flag));
}

llvm::Expected<Report> checkAll(const CLI::App &command, CheckCall &call) {
  call.request.options.progress = &call.output.progress();
  call.request.options.effort = call.effort;
  if (isCppPath(call.paths.front())) {
    KernelFile &kernel = call.request.kernel;
    kernel.path = call.paths.front();
    kernel.more = llvm::ArrayRef(call.paths).drop_front();
    return call.fix ? fixFile(call.request, *call.fix)
                    : checkFile(call.request);
  }
  if (auto cpp = llvm::find_if(call.paths, isCppPath); cpp != call.paths.end())
    return refuse({*cpp}, "to compare C++ with IR, give it with --against");
  auto files = expandFolders(call.paths);
  if (!files)
    return files.takeError();
  CheckRequest request = call.request;
  prestart(request.options);
  if (files->size() == 1) {
    request.kernel.path = files->front();
    return call.fix ? fixFile(request, *call.fix) : checkFile(request);
  }
  for (const char *flag : {"--input", "--expect", "--layers", "--hls-source",
                           "--against", "--fix"})
    if (command.get_option_no_throw(flag) && command.count(flag))
      return refuse({}, llvm::Twine(flag) + " is for one kernel, and " +
                            llvm::Twine(files->size()) + " are given");
  unsigned jobs =
      std::exchange(request.options.engineOptions.interp.threads, 1);
  request.options.progress = nullptr;
  return reportOnAll(*files, jobs, [&](const std::string &file) {
    CheckRequest own = request;
    own.kernel.path = file;
    return checkFile(own);
  });
}

llvm::Expected<Report> lintAll(const CheckCall &call) {
  auto files = expandFolders(call.paths);
  if (!files)
    return files.takeError();
  if (files->size() == 1)
    return lintFile(files->front());
  return reportOnAll(*files, call.request.options.engineOptions.interp.threads,
                     lintFile);
}

CLI::App &addTune(CLI::App &app, const std::shared_ptr<CheckCall> &call,
                  int &status) {
  CLI::App &tune = *app.add_subcommand(
      "tune", "Write the kernel with the narrowest types that meet an error "
              "budget");
  addLoneFlags(tune, call->request);
  tune.remove_option(tune.get_option("--rounding"));
  tune.get_option("kernel")->description(
      "The IR; or C++ sources, an hls_config.cfg or an hls4ml folder");
  tune.add_option("--out", call->tuning.out,
                  "The new IR, or the new version of the file of C++ that has "
                  "the typedefs")
      ->required()
      ->type_name("FILE");
  tune.add_option("--same-class", call->tuning.sameClass,
                  "This share of the top classes, from 0 to 1, must stay as "
                  "they are")
      ->check(notNegative() & CLI::Range(0.0, 1.0).description(""))
      ->type_name("X");
  tune.add_option("--pin", call->tuning.pins,
                  "Ports, buffers or typedefs whose types stay as they are")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("NAME,...");
  tune.callback([&status, call] {
    call->tuning.check = call->request;
    call->tuning.check.options.progress = &call->output.progress();
    if (!isCppPath(call->request.kernel.path))
      prestart(call->request.options);
    status = call->finish(tuneFile(call->tuning));
  });
  return tune;
}

} // namespace

void addCheckCommands(CLI::App &app, int &status) {
  auto call = std::make_shared<CheckCall>();
  CheckRequest &request = call->request;

  CLI::App &check = *app.add_subcommand(
      "check", "Lint, run the engines on the same inputs, and compare");
  CLI::App &prove =
      *app.add_subcommand("prove", "Check, and then decide for all inputs");
  for (CLI::App *command : {&check, &prove}) {
    addFileFlags(*command, *call);
    addTopFlag(*command, request.kernel);
    addRoundingFlag(*command, request.kernel);
    addCheckFlags(*command, request);
    command
        ->add_option("--effort", call->effort,
                     "The prover gets this many times its usual steps; 0 for "
                     "no proof")
        ->check(notNegative())
        ->type_name("X");
  }
  prove.get_option("--effort")
      ->description("The prover gets this many times its usual steps")
      ->check(CLI::Validator(CLI::PositiveNumber).description(""));
  prove.callback([&, call] {
    request.options.demandsProof = true;
    status = call->finish(checkAll(prove, *call));
  });
  check
      .add_option("--layers", request.layers,
                  "A folder or .npz with your board's tensors between the "
                  "layers; each layer is judged on those before it")
      ->type_name("PATH");
  check
      .add_option("--fix", call->fix,
                  "Write the IR to this new file, with wrong hints, marks and "
                  "opcodes mended")
      ->type_name("F.mlir")
      ->excludes("--rounding", "--layers");
  check.callback([&, call] { status = call->finish(checkAll(check, *call)); });

  CLI::App &lint = *app.add_subcommand("lint", "The static checks alone");
  addFileFlags(lint, *call);
  addJobsFlag(lint, request.options.engineOptions.interp.threads);
  lint.callback([&, call] { status = call->finish(lintAll(*call)); });

  CLI::App &profile = *app.add_subcommand(
      "profile", "Show the range, overflow and lost precision of every value");
  addLoneFlags(profile, request);
  profile.add_option("--lcov", call->lcov, "Write line coverage to this file")
      ->type_name("F.info");
  profile.callback([&, call] {
    request.options.progress = &call->output.progress();
    status = call->finish(profileFile({request, call->lcov}));
  });

  CLI::App &tune = addTune(app, call, status);

  // The Python package calls it, so it is in no group of the help.
  CLI::App &reference = *app.add_subcommand("reference")->group("");
  addLoneFlags(reference, request);
  reference.add_option("--calls", request.options.calls)
      ->check(CLI::PositiveNumber);
  reference.add_option("--socket", call->socket)->required();
  reference.callback([&, call] {
    status = call->finish(checkReference(request, call->socket));
  });

  for (CLI::App *command : {&check, &prove, &lint, &profile, &tune, &reference})
    addOutputFlags(*command, call->output);
}

} // namespace bittrue::cli
