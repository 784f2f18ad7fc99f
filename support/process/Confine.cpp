#include "support/process/Confine.h"

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <vector>

namespace bittrue {
namespace {

#ifdef __x86_64__
constexpr uint32_t ownArchitecture = AUDIT_ARCH_X86_64;
#elif defined(__aarch64__)
constexpr uint32_t ownArchitecture = AUDIT_ARCH_AARCH64;
#endif

constexpr uint32_t harmlessCalls[] = {
    // Descriptors, and looking at files.
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_lseek,
    SYS_close, SYS_fstat, SYS_newfstatat, SYS_statx, SYS_faccessat,
    SYS_readlinkat, SYS_getdents64, SYS_getcwd,
#ifdef __x86_64__
    SYS_stat, SYS_lstat, SYS_access, SYS_readlink,
#endif
    // Memory.
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise,
    // Threads and signals.
    SYS_futex, SYS_rseq, SYS_set_robust_list, SYS_sched_yield,
    SYS_sched_getaffinity, SYS_rt_sigaction, SYS_rt_sigprocmask,
    SYS_rt_sigreturn, SYS_sigaltstack, SYS_restart_syscall, SYS_exit,
    SYS_exit_group,
    // Questions, and time.
    SYS_getpid, SYS_gettid, SYS_getrusage, SYS_getrandom, SYS_sysinfo,
    SYS_uname, SYS_clock_gettime, SYS_clock_nanosleep};

/// A seccomp program. A call that it does not name seems not to exist, which
/// sends libc from `clone3`, whose flags no filter can see, to `clone`.
class CallFilter {
public:
  CallFilter() {
    load(offsetof(seccomp_data, arch));
    code.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ, ownArchitecture, 1, 0));
    answer(SECCOMP_RET_KILL_PROCESS);
    load(offsetof(seccomp_data, nr));
  }

  void allow(uint32_t call) {
    code.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ, call, 0, 1));
    answer(SECCOMP_RET_ALLOW);
  }

  /// Allows it if those bits of the argument's low half have that value.
  void allowIf(uint32_t call, unsigned argument, uint32_t bits,
               uint32_t value) {
    code.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ, call, 0, 5));
    load(offsetof(seccomp_data, args) + argument * sizeof(uint64_t));
    code.push_back(BPF_STMT(BPF_ALU | BPF_AND, bits));
    code.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ, value, 0, 1));
    answer(SECCOMP_RET_ALLOW);
    answer(SECCOMP_RET_ERRNO | EPERM);
  }

  void install() {
    answer(SECCOMP_RET_ERRNO | ENOSYS);
    sock_fprog program{static_cast<uint16_t>(code.size()), code.data()};
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    // Without the flag, older kernels slow down the code's loads and stores.
    syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
            SECCOMP_FILTER_FLAG_SPEC_ALLOW, &program);
  }

private:
  void load(uint32_t offset) {
    code.push_back(BPF_STMT(BPF_LD | BPF_ABS, offset));
  }
  void answer(uint32_t verdict) { code.push_back(BPF_STMT(BPF_RET, verdict)); }

  std::vector<sock_filter> code;
};

} // namespace

void confine() {
  CallFilter filter;
  for (uint32_t call : harmlessCalls)
    filter.allow(call);
  filter.allowIf(SYS_openat, 2, O_ACCMODE | O_CREAT | O_TRUNC, O_RDONLY);
  filter.allowIf(SYS_clone, 0, CLONE_THREAD, CLONE_THREAD);
  // `abort` and `setrlimit`, on this process.
  filter.allowIf(SYS_tgkill, 0, UINT32_MAX, getpid());
  filter.allowIf(SYS_prlimit64, 0, UINT32_MAX, 0);
  filter.install();
}

} // namespace bittrue
