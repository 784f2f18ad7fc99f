#include "sim/worker/Worker.h"

#include "sim/worker/Prestart.h"
#include "sim/worker/Wire.h"
#include "support/Installation.h"
#include "support/Limits.h"

#include "llvm/Support/FormatVariadic.h"

#include <mutex>

namespace bittrue {
namespace {

using protocol::Kind;

/// MLIR's context keeps every type, attribute and location that it has seen, so
/// memory stays flat only if workers retire.
constexpr unsigned jobsPerWorker = 500;

/// Beside a trial's buffers the worker holds its libraries, its stack and
/// copies of the inputs and outputs. Sanitizers reserve terabytes.
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer) ||     \
    __has_feature(memory_sanitizer)
constexpr uint64_t workerMemoryBytes = 0;
#else
constexpr uint64_t workerMemoryBytes = 8 * limits::memoryBytes;
#endif

class Pool {
public:
  void put(std::unique_ptr<Worker> worker) {
    std::scoped_lock lock(mutex);
    idle.push_back(std::move(worker));
  }
  std::unique_ptr<Worker> take() {
    std::scoped_lock lock(mutex);
    return idle.empty() ? nullptr : idle.pop_back_val();
  }

private:
  std::mutex mutex;
  llvm::SmallVector<std::unique_ptr<Worker>> idle;
};

Pool &pool() {
  static Pool instance;
  return instance;
}

} // namespace

void prestartWorker() {
  if (auto worker = llvm::expectedToOptional(Worker::start()))
    pool().put(std::move(*worker));
}

llvm::Expected<std::unique_ptr<Worker>> Worker::start(llvm::StringRef program) {
  auto process =
      Process::start({{installedPath("libexec/bittrue/" + program.str())},
                      {},
                      workerMemoryBytes});
  if (!process)
    return process.takeError();
  return std::unique_ptr<Worker>(new Worker(std::move(*process)));
}

llvm::Expected<std::unique_ptr<Worker>> Worker::acquire() {
  if (std::unique_ptr<Worker> worker = pool().take())
    return worker;
  return start();
}

void Worker::release(std::unique_ptr<Worker> worker) {
  if (++worker->jobs < jobsPerWorker)
    pool().put(std::move(worker));
}

void Worker::send(Kind kind, llvm::StringRef payload) {
  process->send(wire::encode(protocol::Header{kind, payload.size()}));
  process->send(payload);
}

std::optional<Worker::Message> Worker::receive(TimeLimit limit) {
  Allowance allowance(limit);
  return receive(allowance);
}

std::optional<Worker::Message> Worker::receive(Allowance &allowance) {
  protocol::Header header{};
  std::optional<llvm::StringRef> bytes =
      process->receive(sizeof(header), allowance);
  if (bytes && wire::Reader(*bytes).read(header))
    bytes = process->receive(header.payloadBytes, allowance);
  if (bytes)
    return Message{header.kind, *bytes};
  wasLate = allowance.wasSpent();
  return std::nullopt;
}

Ending Worker::stop() {
  Allowance toEnd(std::chrono::seconds(5));
  return process->finish(toEnd, /*abandoned=*/wasLate);
}

Finding findingFor(const Ending &ending, const llvm::Twine &subject,
                   llvm::StringRef rulePrefix, TimeLimit limit,
                   Location location) {
  constexpr size_t shownLines = 3, shownColumns = 300;
  bool hung = ending.how == Ending::How::TimedOut;
  Finding finding{hung ? Finding::Kind::Timeout : Finding::Kind::Crash};
  finding.rule = (rulePrefix + "-" + toString(finding.kind)).str();
  finding.message =
      subject.str() + " " +
      (hung ? llvm::formatv("did not finish within {0} ms", limit.count()).str()
            : toString(ending));
  finding.location = std::move(location);
  llvm::SmallVector<llvm::StringRef> lines;
  llvm::StringRef(ending.errors).split(lines, '\n', -1, /*KeepEmpty=*/false);
  for (llvm::StringRef line : llvm::ArrayRef(lines).take_front(shownLines))
    finding.notes.push_back(
        {"it wrote: " + llvm::json::fixUTF8(line.take_front(shownColumns))});
  return finding;
}

Job::~Job() {
  if (serving && !isPending)
    Worker::release(std::move(serving));
}

llvm::Error Job::startOn(llvm::Expected<std::unique_ptr<Worker>> worker) {
  if (llvm::Error error = std::move(worker).moveInto(serving))
    return error;
  serving->send(kind, payload);
  isPending = true;
  return llvm::Error::success();
}

llvm::Error Job::start() { return startOn(Worker::acquire()); }

Ending Job::abandon() { return std::exchange(serving, nullptr)->stop(); }

llvm::Expected<std::string> Job::answer() {
  std::string stage;
  Location place;
  tooSlow.clear();
  Allowance allowance(limit);
  while (std::optional<Worker::Message> message = serving->receive(allowance)) {
    if (message->kind == Kind::Stage) {
      wire::Reader(message->payload).read(stage, place);
      continue;
    }
    isPending = false;
    if (message->kind == Kind::Done)
      return message->payload.str();
    llvm::Error error = wire::decodeError(message->payload);
    if (error.isA<Breakdown>())
      serving.reset();
    return error;
  }
  Ending ending = abandon();
  if (stage.empty())
    return couldNotRun(location, "the worker " + toString(ending) +
                                     " before its first pass\n" +
                                     llvm::StringRef(ending.errors).trim());
  Finding finding = findingFor(ending, "the pass '" + stage + "'", "pass",
                               limit, place.line ? place : location);
  if (ending.how == Ending::How::TimedOut && kind != Kind::Transform) {
    tooSlow = stage;
    return couldNotRun(location,
                       finding.message + "; allow it longer with --timeout");
  }
  finding.pass = stage;
  return breakdown(std::move(finding));
}

llvm::Expected<std::string> Job::wait() {
  bool wasUsed = serving->isUsed();
  llvm::Expected<std::string> result = answer();
  if (serving || !wasUsed || !tooSlow.empty())
    return result;
  llvm::consumeError(result.takeError());
  return repeat();
}

llvm::Expected<std::shared_ptr<Module>> Job::runForModule() {
  if (llvm::Error error = start())
    return error;
  llvm::Expected<std::string> bytes = wait();
  if (!bytes)
    return bytes.takeError();
  return Module::deserialize(*bytes);
}

llvm::Expected<std::string> Job::repeatAs(std::string newPayload) {
  payload = std::move(newPayload);
  return repeat();
}

llvm::Expected<std::string> Job::repeat() {
  serving.reset();
  if (llvm::Error error = startOn(Worker::start()))
    return error;
  return answer();
}

} // namespace bittrue
