#include "support/process/Process.h"

#include "support/Limits.h"
#include "support/process/Spawn.h"

#include "llvm/Support/Errno.h"

#include <array>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

namespace bittrue {
namespace {

using namespace std::chrono_literals;

constexpr size_t keptErrorBytes = 128 << 10;
constexpr int pipeBytes = 1 << 20;

class Descriptor {
public:
  Descriptor() = default;
  Descriptor(const Descriptor &) = delete;
  Descriptor &operator=(const Descriptor &) = delete;
  ~Descriptor() { reset(); }

  void reset(int next = -1) {
    if (number >= 0)
      close(number);
    number = next;
  }
  int get() const { return number; }
  bool isOpen() const { return number >= 0; }

private:
  int number = -1;
};

struct Pipe {
  Descriptor reader, writer;

  bool open() {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC))
      return false;
    reader.reset(ends[0]);
    writer.reset(ends[1]);
    return true;
  }
};

/// `write`, but a reader that has gone gives EPIPE and no signal.
ssize_t writeWithoutSignal(int descriptor, llvm::StringRef bytes) {
  sigset_t brokenPipe, before;
  sigemptyset(&brokenPipe);
  sigaddset(&brokenPipe, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &brokenPipe, &before);
  ssize_t written = write(descriptor, bytes.data(), bytes.size());
  int cause = errno;
  timespec noWait{};
  sigtimedwait(&brokenPipe, nullptr, &noWait);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  errno = cause;
  return written;
}

/// Appends one read's worth to `text`. Returns whether there was any.
bool readSome(Descriptor &from, std::string &text) {
  if (!from.isOpen())
    return false;
  char block[1 << 16];
  ssize_t count = read(from.get(), block, sizeof(block));
  if (count > 0)
    text.append(block, count);
  else if (count == 0 || (errno != EAGAIN && errno != EINTR))
    from.reset();
  return count > 0;
}

} // namespace

struct Process::State {
  pid_t id = 0;
  Pipe in, out, err, lifeline;
  /// The first `sent` bytes of `input` and `taken` of `output` are used up.
  std::string input, output, errors;
  size_t sent = 0, taken = 0;

  void writeInput() {
    if (sent < input.size()) {
      ssize_t count = writeWithoutSignal(
          in.writer.get(), llvm::StringRef(input).drop_front(sent));
      if (count >= 0)
        sent += count;
      else if (errno != EAGAIN && errno != EINTR)
        sent = input.size();
    }
    if (sent == input.size()) {
      input.clear();
      sent = 0;
    }
  }

  bool readErrors() {
    bool any = readSome(err.reader, errors);
    if (errors.size() > keptErrorBytes)
      errors.erase(keptErrorBytes / 2, errors.size() - keptErrorBytes);
    return any;
  }

  /// Waits for any of the streams and serves them. False if none was ready.
  bool pump(Deadline until) {
    auto left = std::chrono::ceil<std::chrono::milliseconds>(
        until - std::chrono::steady_clock::now());
    pollfd streams[] = {{input.empty() ? -1 : in.writer.get(), POLLOUT, 0},
                        {out.reader.get(), POLLIN, 0},
                        {err.reader.get(), POLLIN, 0}};
    poll(streams, 3, std::clamp<int64_t>(left.count(), 0, INT32_MAX));
    if (streams[0].revents)
      writeInput();
    if (streams[2].revents)
      readErrors();
    if (streams[1].revents)
      readSome(out.reader, output);
    return streams[0].revents || streams[1].revents;
  }

  /// Leaves the child unreaped, so that its id still names its group.
  bool hasExited() const {
    siginfo_t info{};
    return waitid(P_PID, id, &info, WEXITED | WNOHANG | WNOWAIT) || info.si_pid;
  }

  /// Kills what is left of the group, and gives the leader's wait status.
  int reap() {
    int status = 0;
    kill(-id, SIGKILL);
    llvm::sys::RetryAfterSignal(-1, waitpid, id, &status, 0);
    id = 0;
    return status;
  }

  /// Serves the streams until the child exits, or says why it must be stopped.
  std::optional<Ending::How> awaitExit(llvm::function_ref<bool()> isLate) {
    while (!hasExited()) {
      if (input.empty())
        in.writer.reset();
      // A descendant may hold the pipes open, so they cannot tell of the exit.
      bool closed = !out.reader.isOpen() && !err.reader.isOpen();
      pump(deadlineAfter(closed ? 1ms : 10ms));
      if (output.size() > limits::fileBytes)
        return Ending::How::Flooded;
      if (isLate() && !hasExited())
        return Ending::How::TimedOut;
    }
    return std::nullopt;
  }
};

Process::Process(std::unique_ptr<State> state) : state(std::move(state)) {}

Process::~Process() {
  if (state->id)
    state->reap();
}

llvm::Expected<std::unique_ptr<Process>>
Process::start(const Command &command) {
  auto state = std::make_unique<State>();
  Pipe &in = state->in, &out = state->out, &err = state->err;
  Pipe &lifeline = state->lifeline;
  bool opened = in.open() && out.open() && err.open() && lifeline.open();
  if (int failure = !opened ? errno
                            : spawn(state->id, command,
                                    {in.reader.get(), out.writer.get(),
                                     err.writer.get(), lifeline.reader.get()}))
    return couldNotRun({}, "cannot start '" + command.arguments.front() +
                               "': " + llvm::sys::StrError(failure));

  for (Descriptor *theirs :
       {&in.reader, &out.writer, &err.writer, &lifeline.reader})
    theirs->reset();
  for (Descriptor *ours : {&in.writer, &out.reader, &err.reader})
    fcntl(ours->get(), F_SETFL, O_NONBLOCK);
  // A larger pipe lets the child start on more before anyone waits for it.
  fcntl(in.writer.get(), F_SETPIPE_SZ, pipeBytes);
  return std::unique_ptr<Process>(new Process(std::move(state)));
}

void Process::send(llvm::StringRef bytes) {
  state->input += bytes;
  state->writeInput();
}

std::optional<llvm::StringRef> Process::receive(size_t count,
                                                Deadline deadline) {
  if (state->output.size() - state->taken < count)
    state->output.erase(0, std::exchange(state->taken, 0));
  while (state->output.size() - state->taken < count) {
    bool late = std::chrono::steady_clock::now() >= deadline;
    if (!state->out.reader.isOpen() || (!state->pump(deadline) && late))
      return std::nullopt;
  }
  state->taken += count;
  return llvm::StringRef(state->output).substr(state->taken - count, count);
}

std::optional<llvm::StringRef> Process::receive(size_t count,
                                                Allowance &allowance) {
  std::optional<llvm::StringRef> bytes;
  do
    bytes = receive(count, allowance.nextLook());
  while (!bytes && state->out.reader.isOpen() &&
         !allowance.isSpentBy(state->id));
  return bytes;
}

Ending Process::finish(Deadline deadline) {
  return finishUnless([&] { return deadlineAfter({}) >= deadline; });
}

Ending Process::finish(Allowance &allowance,
                       const std::atomic<bool> &abandoned) {
  return finishUnless(
      [&] { return abandoned || allowance.isSpentBy(state->id); });
}

Ending Process::finishUnless(llvm::function_ref<bool()> isLate) {
  state->output.erase(0, std::exchange(state->taken, 0));
  std::optional<Ending::How> stopped = state->awaitExit(isLate);
  int status = state->reap();
  while (state->output.size() <= limits::fileBytes &&
         (readSome(state->out.reader, state->output) || state->readErrors()))
    continue;
  bool signalled = WIFSIGNALED(status);
  return {stopped.value_or(signalled ? Ending::How::Signalled
                                     : Ending::How::Exited),
          signalled ? WTERMSIG(status) : WEXITSTATUS(status),
          std::move(state->output), std::move(state->errors)};
}

llvm::Expected<Ending> runProcess(const Command &command, llvm::StringRef input,
                                  std::chrono::milliseconds limit) {
  auto process = Process::start(command);
  if (!process)
    return process.takeError();
  (*process)->send(input);
  Allowance allowance(limit);
  return (*process)->finish(allowance);
}

/// Of a signal that can end a process, or null. `sigabbrev_np` would need a
/// newer glibc than RHEL 8's.
static const char *signalName(int number) {
  static constexpr std::pair<int, const char *> names[] = {
      {SIGHUP, "SIGHUP"},       {SIGINT, "SIGINT"},   {SIGQUIT, "SIGQUIT"},
      {SIGILL, "SIGILL"},       {SIGTRAP, "SIGTRAP"}, {SIGABRT, "SIGABRT"},
      {SIGBUS, "SIGBUS"},       {SIGFPE, "SIGFPE"},   {SIGKILL, "SIGKILL"},
      {SIGUSR1, "SIGUSR1"},     {SIGSEGV, "SIGSEGV"}, {SIGUSR2, "SIGUSR2"},
      {SIGPIPE, "SIGPIPE"},     {SIGALRM, "SIGALRM"}, {SIGTERM, "SIGTERM"},
      {SIGSTKFLT, "SIGSTKFLT"}, {SIGXCPU, "SIGXCPU"}, {SIGXFSZ, "SIGXFSZ"},
      {SIGVTALRM, "SIGVTALRM"}, {SIGPROF, "SIGPROF"}, {SIGPOLL, "SIGPOLL"},
      {SIGPWR, "SIGPWR"},       {SIGSYS, "SIGSYS"}};
  for (auto [known, name] : names)
    if (known == number)
      return name;
  return nullptr;
}

std::string toString(const Ending &ending) {
  switch (ending.how) {
  case Ending::How::Exited:
    return "exited with status " + std::to_string(ending.code);
  case Ending::How::Signalled:
    if (const char *name = signalName(ending.code))
      return std::string("died of ") + name;
    return "died of signal " + std::to_string(ending.code);
  case Ending::How::TimedOut:
    return "did not finish in time";
  case Ending::How::Flooded:
    return "wrote more than " + std::to_string(limits::fileBytes >> 20) +
           " MiB";
  }
  llvm_unreachable("every ending has a description");
}

} // namespace bittrue
