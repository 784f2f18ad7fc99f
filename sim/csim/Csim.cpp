#include "sim/csim/Csim.h"

#include "sim/csim/Build.h"
#include "sim/csim/Exchange.h"
#include "sim/csim/Faults.h"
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
  Compiled(std::optional<Unit> unit, const CsimOptions &options)
      : build(std::move(unit), options) {}

  Build build;
  std::unique_ptr<Process> idleHost;
};

template <class... Plain>
std::string bytesOfOrder(csim::Order order, const Plain &...operands) {
  std::string request(reinterpret_cast<const char *>(&order), sizeof order);
  (request.append(reinterpret_cast<const char *>(&operands), sizeof operands),
   ...);
  return request;
}

/// The parameters of bittrue's own C++, from the table of its testbench.
std::vector<csim::Declared::Parameter> parametersIn(llvm::StringRef table) {
  std::vector<csim::Declared::Parameter> all;
  for (csim::Parameter each; table.size() >= sizeof each;
       table = table.drop_front(sizeof each)) {
    std::memcpy(&each, table.data(), sizeof each);
    all.push_back({.passing = each.passing,
                   .cells = each.cells,
                   .bytes = each.element.bytes});
    if (each.element.kind != csim::Element::Void)
      all.back().fields = {{.format = {each.element}}};
  }
  return all;
}

Interface interfaceFor(const Kernel &kernel, const CsimOptions &options) {
  Interface interface = interfaceOf(kernel);
  if (!options.cpp.empty()) {
    interface.isUsers = true;
    interface.goesByNumbers |= options.observes;
    interface.location = {options.cpp.files.front()};
  }
  return interface;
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

class HostedEngine final : public CsimEngine {
public:
  /// Runs testbench `number` of `compiled`. If that holds other kernels too,
  /// `alone` is this one, to be compiled apart should their build fail.
  HostedEngine(Interface interface, CsimOptions options,
               std::shared_ptr<Compiled> compiled, csim::Order number = 0,
               std::optional<EmittedKernel> alone = {})
      : interface(std::move(interface)), options(std::move(options)),
        compiled(std::move(compiled)), number(number), alone(std::move(alone)) {
  }
  ~HostedEngine() override {
    if (host && isInSequence)
      endCalls();
    if (host)
      compiled->idleHost = std::move(host);
  }

  llvm::Expected<std::vector<Outcome>>
  run(llvm::ArrayRef<Trial> trials) override {
    if (!interface.isUsers || interface.keepsState || options.elapsed ||
        options.observes || trials.size() < 3 ||
        std::exchange(hasTriedToSettle, true))
      return runAll(trials, csim::runTrial, /*goesOn=*/false);
    auto first = runAll(trials.take_front(2), csim::runTrial, false);
    if (first && host && stateBytes &&
        llvm::all_of(*first, std::mem_fn(&Outcome::finished)))
      settle(trials[0], trials[1]);
    if (!first || first->back().status >= Outcome::Status::Failed) {
      if (first)
        first->resize(trials.size(), {Outcome::Status::Skipped});
      return first;
    }
    auto rest = runAll(trials.drop_front(2), csim::runTrial, false);
    if (rest)
      rest->insert(rest->begin(), first->begin(), first->end());
    return rest;
  }
  llvm::Expected<std::vector<Outcome>> runCalls(llvm::ArrayRef<Trial> calls,
                                                bool goesOn) override {
    return runAll(calls, csim::runCall, goesOn);
  }

  uint64_t hiddenState() const override { return stateBytes; }
  std::set<std::string> externalFunctions() const override {
    return compiled->build.undefinedSymbols();
  }

  llvm::Expected<const csim::Declared *> declarations() override {
    if (llvm::Error error = waitForBuild())
      return error;
    return &compiled->build.wait().declared;
  }
  llvm::ArrayRef<std::string> bitcodes() override {
    return compiled->build.wait().bitcodes;
  }
  std::vector<ElementType> argumentTypes() override {
    if (!exchange && llvm::errorToBool(startHost()))
      return {};
    return exchange->argumentTypes();
  }
  std::unique_ptr<CsimEngine> with(const Kernel &kernel) override {
    if (host && std::exchange(isInSequence, false))
      endCalls();
    if (host)
      compiled->idleHost = std::move(host);
    return std::make_unique<HostedEngine>(interfaceFor(kernel, options),
                                          options, compiled);
  }
  void limitSteps(uint64_t steps) override {
    fuel = static_cast<int64_t>(steps / stepsPerTrip);
    if (host)
      host->send(bytesOfOrder(csim::setFuel, fuel));
  }

  std::vector<csim::Conversion> takeConversions() override {
    return askForAll<csim::Conversion>(csim::showConversions);
  }
  void startAsZero(csim::Site site) override {
    if (host)
      host->send(bytesOfOrder(csim::zeroLocal, site));
  }

  void carry(llvm::ArrayRef<csim::Carrier> all) override {
    carriers =
        llvm::toHex(llvm::StringRef(reinterpret_cast<const char *>(all.data()),
                                    all.size() * sizeof all[0]));
    host.reset();
    compiled->idleHost.reset();
  }
  std::vector<csim::CarrierUse> carrierUses() override {
    return askForAll<csim::CarrierUse>(csim::showCarriers);
  }

private:
  template <class Plain>
  std::vector<Plain> askForAll(csim::Order order) {
    llvm::StringRef reply = ask(order).value_or("");
    std::vector<Plain> all(reply.size() / sizeof(Plain));
    if (!all.empty())
      std::memcpy(all.data(), reply.data(), all.size() * sizeof(Plain));
    return all;
  }

  /// The host's answer to an order. A host that gives none is gone.
  std::optional<llvm::StringRef> ask(csim::Order order) {
    if (!host)
      return std::nullopt;
    host->send(bytesOfOrder(order));
    Allowance allowance(options.trialLimit);
    std::optional<llvm::StringRef> reply = receive(allowance);
    if (!reply)
      host.reset();
    return reply;
  }

  /// A first call may load weights or fill a table. If that is all the state
  /// that the two trials show, it is done once, and not for each trial.
  void settle(const Trial &one, const Trial &other) {
    std::vector<Outcome> outcomes;
    std::vector<std::string> states;
    for (auto [call, goesOn] : {std::pair(&one, false),
                                {&other, true},
                                {&other, false},
                                {&one, true}}) {
      auto ran = llvm::expectedToOptional(runAll(*call, csim::runCall, goesOn));
      if (!ran || !ran->front().finished())
        return;
      outcomes.push_back(std::move(ran->front()));
      states.emplace_back(ask(csim::showState).value_or(""));
    }
    // A first call that costs no more is left, since it may differ on others.
    if (!host || !llvm::all_equal(states) ||
        states.front() == std::string(sizeof(uint64_t), 0) ||
        outcomes[0].steps < outcomes[3].steps + 16 * stepsPerTrip ||
        outcomes[0].outputs != outcomes[3].outputs ||
        outcomes[1].outputs != outcomes[2].outputs)
      return;
    host->send(bytesOfOrder(csim::keepState));
    stateBytes = 0;
  }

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
        for (size_t next = runs.size();
             next < trials.size() && request.size() < batchBytes; ++next)
          if (llvm::Error error = encodeRuns(trials[next], next, order, request)
                                      .moveInto(runs.emplace_back()))
            return error;
        host->send(request);
      }
      outcomes.push_back(
          receiveRuns(trials[outcomes.size()], runs[outcomes.size()]));
    }
    if (std::optional<Finding> why = std::exchange(refusal, std::nullopt))
      return couldNotRun(why->location, why->message);
    outcomes.resize(trials.size(), {Outcome::Status::Skipped});
    if (host && !isInSequence && interface.isUsers && !stateBytes)
      endCalls();
    return outcomes;
  }

  void endCalls() {
    std::optional<llvm::StringRef> reply = ask(csim::endCalls);
    if (!reply || reply->size() != sizeof stateBytes)
      host.reset();
    else if (interface.isUsers && !stateBytes)
      std::memcpy(&stateBytes, reply->data(), sizeof stateBytes);
  }

  /// Gives the number of runs. bittrue's own C++ writes what the IR writes, so
  /// any garbage will do for it.
  llvm::Expected<size_t> encodeRuns(const Trial &trial, size_t position,
                                    csim::Order order,
                                    std::string &request) const {
    // Of slow calls, fewer run three times.
    if (interface.cpp)
      position *= 1 + (interface.cpp->steps >> 15);
    llvm::SmallVector<Garbage, 3> runs =
        interface.isUsers && !options.elapsed && order == csim::runTrial
            ? garbageOfRuns(trial, position)
            : llvm::SmallVector<Garbage, 3>{garbageFor(trial)};
    for (const Garbage &garbage : runs) {
      request += bytesOfOrder(order);
      if (llvm::Error error = exchange->encode(trial, garbage, request))
        return error;
    }
    if (isInSequence)
      for (const std::string &global : interface.globals) {
        request += bytesOfOrder(csim::showGlobal);
        request += csim::publicSymbol(global) + '\0';
      }
    return runs.size();
  }

  Outcome receiveRuns(const Trial &trial, size_t count) {
    std::optional<Outcome> outcome;
    for (; count && host; --count)
      mergeRun(outcome, receiveOutcome(trial));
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
    const auto &[status, message, location, declared, bitcodes] =
        compiled->build.wait();
    if (status == Status::Built) {
      if (interface.isUsers && interface.declared.files.empty()) {
        interface.declared = declared;
        interface.top = declared.top;
      }
      return llvm::Error::success();
    }
    if (status == Status::NoTop)
      return refuse(location, message);
    if (status == Status::NoTool)
      return couldNotRun({}, "C-sim cannot compile: " + message);
    if (status == Status::TimedOut)
      return couldNotRun({}, "C-sim cannot compile: " + message +
                                 "; allow it longer with --timeout");
    if (interface.isUsers && location.file == testbenchFile)
      return refuse(interface.location,
                    "the top function cannot be called: " + message);
    Finding rejected = finding(Finding::Kind::Crash, "csim-compile",
                               "does not compile: " + message);
    if (interface.isUsers && location.line)
      rejected.location = location;
    return failToStart(std::move(rejected));
  }

  /// Beside IR the C++ is a compiler's output, and else what the user typed.
  llvm::Error failToStart(Finding finding) const {
    return interface.cpp ? refuse(finding.location, finding.message)
                         : breakdown(std::move(finding));
  }

  llvm::Error startHost() {
    if (llvm::Error error = waitForBuild())
      return error;
    Command command{
        {installedPath("libexec/bittrue/csim"), compiled->build.library()}};
    if (options.elapsed)
      command.arguments.emplace_back("timed");
    else if (!carriers.empty())
      command.arguments.push_back(carriers);
    host = std::move(compiled->idleHost);
    if (!host)
      if (llvm::Error error = Process::start(command).moveInto(host))
        return error;
    host->send(bytesOfOrder(csim::setFuel, fuel) + bytesOfOrder(number));
    Allowance allowance(options.trialLimit);
    std::optional<llvm::StringRef> message = receive(allowance);
    if (!message)
      return failToStart(endHost(allowance));
    if (!interface.isUsers)
      interface.declared.parameters = parametersIn(*message);
    llvm::Expected<Wiring> wiring = matchPorts(interface);
    if (!wiring) {
      host.reset();
      return wiring.takeError();
    }
    exchange.emplace(interface, std::move(*wiring));
    return llvm::Error::success();
  }

  std::optional<llvm::StringRef> receive(Allowance &allowance) {
    uint64_t length = 0;
    std::optional<llvm::StringRef> bytes = host->receive(8, allowance);
    if (!bytes)
      return std::nullopt;
    std::memcpy(&length, bytes->data(), sizeof length);
    return host->receive(length, allowance);
  }

  Outcome receiveOutcome(const Trial &trial) {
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
    if (std::optional<Outcome> outcome = exchange->decode(trial, *reply)) {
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
    return {.status = fault.rule == csim::Fault::OutOfFuel
                          ? Outcome::Status::OverBudget
                          : Outcome::Status::Undefined,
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
  std::optional<Exchange> exchange;
  std::unique_ptr<Process> host;
  /// Why this code cannot be checked.
  std::optional<Finding> refusal;
  /// As the host takes them.
  std::string carriers;
  uint64_t stateBytes = 0;
  int64_t fuel = INT64_MAX;
  bool isInSequence = false, hasTriedToSettle = false;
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

} // namespace

llvm::Expected<std::unique_ptr<CsimEngine>> makeCsim(const Kernel &kernel,
                                                     CsimOptions options) {
  if (llvm::Error error = checkHeaders(options))
    return error;
  std::optional<Unit> own;
  CppProgram &program = options.cpp;
  if (program.empty()) {
    llvm::Expected<EmittedKernel> emitted = emitKernel(kernel);
    if (!emitted)
      return emitted.takeError();
    own = unitOfKernels(*emitted);
  }
  for (const std::string &file : program.files) {
    llvm::Expected<std::string> text = program.textOf(file);
    if (!text)
      return text.takeError();
    program.texts[file] = std::move(*text);
  }
  if (program.top.empty())
    program.top = kernel.top;
  return std::make_unique<HostedEngine>(
      interfaceFor(kernel, options), options,
      std::make_shared<Compiled>(std::move(own), options));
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
        std::make_unique<HostedEngine>(interfaceOf(kernel), options, compiled,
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
