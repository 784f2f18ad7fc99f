#include "sim/csim/Csim.h"

#include "sim/csim/Faults.h"
#include "sim/csim/Ports.h"
#include "sim/csim/Protocol.h"
#include "sim/csim/Sources.h"
#include "sim/garbage/Runs.h"
#include "support/Installation.h"
#include "support/process/Process.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FileSystem.h"

#include <cstring>

namespace bittrue {
namespace {

/// The bytes of trials that are sent to the host at a time.
constexpr size_t batchBytes = size_t{4} << 20;

/// A compile, and a host that has loaded it and that no engine is using.
struct Compiled {
  Compiled(Unit unit, const CsimOptions &options)
      : build(std::move(unit), options) {}

  Build build;
  std::unique_ptr<Process> idleHost;
};

void appendOrder(csim::Order order, std::string &request) {
  request.append(reinterpret_cast<const char *>(&order), sizeof order);
}

/// The fault with which a reply opens, if it does.
std::optional<csim::Fault> takeFault(llvm::StringRef &reply) {
  csim::Record record{};
  csim::Fault fault{};
  if (reply.size() < sizeof record + sizeof fault)
    return std::nullopt;
  std::memcpy(&record, reply.data(), sizeof record);
  if (record.kind != csim::Record::Fault)
    return std::nullopt;
  std::memcpy(&fault, reply.data() + sizeof record, sizeof fault);
  reply = reply.drop_front(sizeof record + sizeof fault);
  return fault;
}

class CsimEngine final : public Engine {
public:
  /// Runs testbench `number` of `compiled`. If that holds other kernels too,
  /// `alone` is this one, to be compiled apart should their build fail.
  CsimEngine(Interface interface, CsimOptions options,
             std::shared_ptr<Compiled> compiled, csim::Order number = 0,
             std::optional<EmittedKernel> alone = {})
      : interface(std::move(interface)), options(std::move(options)),
        compiled(std::move(compiled)), number(number), alone(std::move(alone)) {
  }
  ~CsimEngine() override {
    if (host && isInSequence)
      endCalls();
    compiled->idleHost = std::move(host);
  }

  llvm::Expected<std::vector<Outcome>>
  run(llvm::ArrayRef<Trial> trials) override {
    return runAll(trials, csim::runTrial, /*goesOn=*/false);
  }
  llvm::Expected<std::vector<Outcome>> runCalls(llvm::ArrayRef<Trial> calls,
                                                bool goesOn) override {
    return runAll(calls, csim::runCall, goesOn);
  }

  uint64_t hiddenState() const override { return stateBytes; }
  std::set<std::string> externalFunctions() const override {
    return compiled->build.undefinedSymbols();
  }

private:
  llvm::Expected<std::vector<Outcome>> runAll(llvm::ArrayRef<Trial> trials,
                                              csim::Order order, bool goesOn) {
    if (host && isInSequence && !goesOn)
      endCalls();
    if (!host && !goesOn)
      if (llvm::Error error = startHost())
        return error;
    isInSequence = order == csim::runCall;
    std::vector<Outcome> outcomes;
    outcomes.reserve(trials.size());
    // Of each trial that was sent.
    std::vector<size_t> runs;
    while (host && outcomes.size() < trials.size()) {
      if (runs.size() == outcomes.size()) {
        std::string request;
        while (runs.size() < trials.size() && request.size() < batchBytes)
          runs.push_back(
              encodeRuns(trials[runs.size()], runs.size(), order, request));
        host->send(request);
      }
      outcomes.push_back(receiveRuns(runs[outcomes.size()]));
    }
    if (refusal)
      return couldNotRun(refusal->location, refusal->message);
    outcomes.resize(trials.size(), {Outcome::Status::Skipped});
    if (host && !isInSequence && interface.isUsers && !stateBytes)
      endCalls();
    return outcomes;
  }

  void endCalls() {
    std::string request;
    appendOrder(csim::endCalls, request);
    host->send(request);
    Allowance allowance(options.trialLimit);
    std::optional<llvm::StringRef> reply = receive(allowance);
    if (!reply || reply->size() != sizeof stateBytes)
      host.reset();
    else if (interface.isUsers && !stateBytes)
      std::memcpy(&stateBytes, reply->data(), sizeof stateBytes);
  }

  /// Gives the number of runs. bittrue's own C++ writes what the IR writes, so
  /// any garbage will do for it.
  size_t encodeRuns(const Trial &trial, size_t position, csim::Order order,
                    std::string &request) const {
    llvm::SmallVector<Garbage, 3> runs =
        interface.isUsers && !options.elapsed && order == csim::runTrial
            ? garbageOfRuns(trial, position)
            : llvm::SmallVector<Garbage, 3>{garbageFor(trial)};
    for (const Garbage &garbage : runs) {
      appendOrder(order, request);
      ports->encode(trial, garbage, request);
    }
    if (isInSequence)
      for (const std::string &global : interface.globals) {
        appendOrder(csim::showGlobal, request);
        request += csim::publicSymbol(global) + '\0';
      }
    return runs.size();
  }

  Outcome receiveRuns(size_t count) {
    std::optional<Outcome> outcome;
    for (; count && host; --count)
      mergeRun(outcome, receiveOutcome());
    if (isInSequence)
      receiveGlobals(*outcome);
    // A sum that starts from garbage may overflow, but that is not its fault.
    if (!llvm::all_of(outcome->outputs, std::mem_fn(&Tensor::isFullyWritten)))
      outcome->finding.reset();
    return std::move(*outcome);
  }

  void receiveGlobals(Outcome &outcome) {
    for (const std::string &global : interface.globals) {
      Allowance allowance(options.trialLimit);
      std::optional<llvm::StringRef> bytes =
          host ? receive(allowance) : std::nullopt;
      if (!bytes && host)
        outcome = {.status = Outcome::Status::Failed,
                   .finding = endHost(allowance)};
      if (bytes && !bytes->empty())
        outcome.globals[global] = bytesOf(*bytes);
    }
  }

  Finding finding(Finding::Kind kind, std::string rule,
                  const llvm::Twine &what) const {
    std::string whose = interface.isUsers ? "the C++ " : "bittrue's C++ ";
    return {kind, Finding::Severity::Error, std::move(rule),
            (whose + what).str(), interface.location};
  }

  llvm::Error waitForBuild() {
    using Status = BuildResult::Status;
    if (compiled->build.wait().status != Status::Built && alone) {
      compiled = std::make_shared<Compiled>(unitOfKernels(*alone), options);
      number = 0;
      alone.reset();
    }
    const auto &[status, message, location, declared] = compiled->build.wait();
    if (status == Status::Built) {
      interface.declared = declared;
      return llvm::Error::success();
    }
    if (status == Status::NoTool)
      return couldNotRun({}, "C-sim cannot compile: " + message);
    if (status == Status::TimedOut)
      return couldNotRun({}, "C-sim cannot compile: " + message +
                                 "; allow it longer with --timeout");
    if (interface.isUsers && location.file == testbenchFile)
      return refuse(interface.location, "the file has no single function '" +
                                            interface.top +
                                            "' to call: " + message);
    Finding rejected = finding(Finding::Kind::Crash, "csim-compile",
                               "does not compile: " + message);
    if (interface.isUsers && location.line)
      rejected.location = location;
    return breakdown(std::move(rejected));
  }

  llvm::Error startHost() {
    if (llvm::Error error = waitForBuild())
      return error;
    Command command{
        {installedPath("libexec/bittrue/csim"), compiled->build.library()}};
    if (options.elapsed)
      command.arguments.emplace_back("timed");
    host = std::move(compiled->idleHost);
    if (!host)
      if (llvm::Error error = Process::start(command).moveInto(host))
        return error;
    std::string request;
    appendOrder(number, request);
    host->send(request);
    Allowance allowance(options.trialLimit);
    std::optional<llvm::StringRef> message = receive(allowance);
    if (!message)
      return breakdown(endHost(allowance));
    std::vector<csim::Parameter> parameters(message->size() /
                                            sizeof(csim::Parameter));
    std::memcpy(parameters.data(), message->data(), message->size());
    llvm::Error error =
        Ports::match(interface, std::move(parameters)).moveInto(ports);
    if (error)
      host.reset();
    return error;
  }

  std::optional<llvm::StringRef> receive(Allowance &allowance) {
    uint64_t length = 0;
    std::optional<llvm::StringRef> bytes = host->receive(8, allowance);
    if (!bytes)
      return std::nullopt;
    std::memcpy(&length, bytes->data(), sizeof length);
    return host->receive(length, allowance);
  }

  Outcome receiveOutcome() {
    Allowance allowance(options.trialLimit);
    std::optional<llvm::StringRef> reply = receive(allowance);
    if (!reply)
      return {.status = Outcome::Status::Failed, .finding = endHost(allowance)};
    if (std::chrono::nanoseconds time;
        options.elapsed && reply->size() >= sizeof time) {
      std::memcpy(&time, reply->end() - sizeof time, sizeof time);
      *options.elapsed += time;
      reply = reply->drop_back(sizeof time);
    }
    std::vector<csim::Fault> remarks;
    while (std::optional<csim::Fault> fault = takeFault(*reply)) {
      if (!fault->isRemark())
        return stoppedBy(*fault, allowance);
      remarks.push_back(*fault);
    }
    if (std::optional<Outcome> outcome = ports->decode(*reply)) {
      for (const csim::Fault &fault : remarks)
        (fault.rule == csim::Fault::Overflow
             ? outcome->finding.emplace()
             : outcome->warnings.emplace_back()) =
            describeFault(fault, interface.declared, interface.location);
      return std::move(*outcome);
    }
    host.reset();
    return {.status = Outcome::Status::Failed,
            .finding = finding(Finding::Kind::Crash, "csim-crash",
                               "wrote over the memory of its testbench")};
  }

  Outcome stoppedBy(const csim::Fault &fault, Allowance &allowance) {
    if (fault.rule == csim::Fault::Died) {
      Finding crash = endHost(allowance);
      crash.location =
          locationOf(fault.site, interface.declared).value_or(crash.location);
      return {.status = Outcome::Status::Failed, .finding = std::move(crash)};
    }
    if (fault.rule == csim::Fault::TooMuchTraffic)
      refusal = describeFault(fault, interface.declared, interface.location);
    if (fault.isFatal || refusal)
      host.reset();
    return {.status = Outcome::Status::Undefined,
            .finding =
                describeFault(fault, interface.declared, interface.location)};
  }

  /// Why the host gave no answer.
  Finding endHost(Allowance &allowance) {
    Ending ending = host->finish(allowance);
    host.reset();
    llvm::StringRef errors = llvm::StringRef(ending.errors).rtrim();
    std::string said = errors.substr(errors.rfind('\n') + 1).str();
    if (ending.how == Ending::How::TimedOut)
      return finding(Finding::Kind::Timeout, "csim-hang",
                     "did not finish within " +
                         llvm::Twine(options.trialLimit.count()) + " ms");
    bool exited = ending.how == Ending::How::Exited;
    if (exited && ending.code == csim::deadlocked)
      return finding(Finding::Kind::Undefined, "deadlock",
                     "deadlocks: " + said);
    llvm::StringRef symbol = errors.rsplit("undefined symbol: ").second;
    if (exited && ending.code == csim::couldNotLoad && !symbol.empty())
      return finding(Finding::Kind::Crash, "csim-compile",
                     "does not link: nothing defines " +
                         llvm::demangle(symbol));
    return finding(Finding::Kind::Crash, "csim-crash",
                   toString(ending) + (said.empty() ? "" : ": ") + said);
  }

  Interface interface;
  CsimOptions options;
  std::shared_ptr<Compiled> compiled;
  csim::Order number;
  std::optional<EmittedKernel> alone;
  std::optional<Ports> ports;
  std::unique_ptr<Process> host;
  /// Why this code cannot be checked.
  std::optional<Finding> refusal;
  uint64_t stateBytes = 0;
  bool isInSequence = false;
};

/// Stands for a kernel that could not be emitted.
class RefusingEngine final : public Engine {
public:
  explicit RefusingEngine(llvm::Error error) {
    llvm::handleAllErrors(std::move(error), [&](const LocatedError &reason) {
      location = reason.location;
      text = reason.text;
    });
  }

  llvm::Expected<std::vector<Outcome>> run(llvm::ArrayRef<Trial>) override {
    return unsupported(location, text);
  }

private:
  Location location;
  std::string text;
};

llvm::Error checkHeaders(const CsimOptions &options) {
  auto has = [&](const char *header) {
    return llvm::sys::fs::exists(options.hlsInclude + header);
  };
  if (options.hlsInclude.empty() || has("/ap_int.h") || has("/ap_fixed.h"))
    return llvm::Error::success();
  return refuse({options.hlsInclude},
                llvm::sys::fs::is_directory(options.hlsInclude)
                    ? "this folder has no ap_int.h or ap_fixed.h; name the one "
                      "that does, "
                      "often include/"
                    : "there is no such folder of headers");
}

llvm::Expected<Unit> unitOf(const Kernel &kernel, const CsimOptions &options) {
  if (llvm::Error error = checkHeaders(options))
    return error;
  if (!options.hlsSource.empty())
    return unitOfFile(options.hlsSource, kernel.top, options.hlsText);
  llvm::Expected<EmittedKernel> emitted = emitKernel(kernel);
  if (!emitted)
    return emitted.takeError();
  return unitOfKernels(*emitted);
}

} // namespace

llvm::Expected<std::unique_ptr<Engine>> makeCsim(const Kernel &kernel,
                                                 const CsimOptions &options) {
  llvm::Expected<Unit> unit = unitOf(kernel, options);
  if (!unit)
    return unit.takeError();
  Interface interface = interfaceOf(kernel);
  if (!options.hlsSource.empty()) {
    interface.isUsers = true;
    interface.location = {options.hlsSource};
  }
  return std::make_unique<CsimEngine>(
      std::move(interface), options,
      std::make_shared<Compiled>(std::move(*unit), options));
}

std::vector<std::unique_ptr<Engine>> makeCsims(llvm::ArrayRef<Kernel> kernels,
                                               const CsimOptions &options) {
  std::vector<std::unique_ptr<Engine>> engines(kernels.size());
  std::vector<EmittedKernel> emitted;
  for (auto [engine, kernel] : llvm::zip(engines, kernels)) {
    llvm::Error error = checkHeaders(options);
    EmittedKernel text;
    if (!error)
      error = emitKernel(kernel).moveInto(text);
    if (error)
      engine = std::make_unique<RefusingEngine>(std::move(error));
    else
      emitted.push_back(std::move(text));
  }
  if (emitted.empty())
    return engines;
  auto compiled = std::make_shared<Compiled>(unitOfKernels(emitted), options);
  csim::Order number = 0;
  for (auto [engine, kernel] : llvm::zip(engines, kernels)) {
    if (engine)
      continue;
    engine =
        std::make_unique<CsimEngine>(interfaceOf(kernel), options, compiled,
                                     number, std::move(emitted[number]));
    ++number;
  }
  return engines;
}

llvm::Expected<std::string> emitHls(const Kernel &kernel) {
  llvm::Expected<EmittedKernel> emitted = emitKernel(kernel);
  if (!emitted)
    return emitted.takeError();
  return standaloneText(*emitted);
}

} // namespace bittrue
