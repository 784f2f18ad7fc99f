// What one shard of a campaign has done and found, and the report that some
// shards add up to. Nothing here depends on the order in which results come.
#pragma once

#include "fuzz/campaign/Settings.h"

#include <set>

namespace bittrue {

/// A failing program that is kept.
struct Sample {
  uint64_t index = 0;
  Finding finding = {};
  /// Its files by their endings: `.mlir`, and a frontend's `.mlir.py` and
  /// `.mlir.cpp`.
  std::map<std::string, std::string> files = {};
  uint64_t ops = 0;
  std::vector<std::string> tellingOps = {};
  bool isReduced = false;
};

/// Programs that fail in the same way, as far as can be told without reducing
/// them.
struct Failures {
  uint64_t programs = 0;
  /// How many are reduced, to see whether they have several causes.
  unsigned wanted = 1;
  /// Those with the lowest indices, in order.
  std::vector<Sample> samples = {};
};

/// How often an engine ran.
struct Attendance {
  uint64_t ran = 0, skipped = 0;
  /// The first program that it could not run, and why.
  uint64_t index = 0;
  std::string reason = {};
};

/// The results of some programs.
struct Tally {
  /// Those that were checked, with their ops and their compared inputs.
  uint64_t programs = 0, ops = 0, trials = 0;
  std::map<std::string, Attendance> engines = {};
  std::map<std::string, Failures> failures = {};

  void add(const Tally &other);
};

struct Ledger {
  /// Its programs are those whose index leaves this remainder.
  uint64_t shard = 0;
  /// It has begun this many, and not finished those with the `open` indices.
  uint64_t begun = 0;
  std::set<uint64_t> open = {};
  /// Whether its last run came to its end.
  bool isFinished = false;
  Tally tally = {};
};

void fields(Sample &sample, auto &&field) {
  field("index", sample.index);
  field("finding", sample.finding);
  field("files", sample.files);
  field("ops", sample.ops);
  field("tellingOps", sample.tellingOps);
  field("reduced", sample.isReduced);
}
void fields(Failures &failures, auto &&field) {
  field("programs", failures.programs);
  field("wanted", failures.wanted);
  field("samples", failures.samples);
}
void fields(Attendance &attendance, auto &&field) {
  field("ran", attendance.ran);
  field("skipped", attendance.skipped);
  field("index", attendance.index);
  field("reason", attendance.reason);
}
void fields(Tally &tally, auto &&field) {
  field("programs", tally.programs);
  field("ops", tally.ops);
  field("trials", tally.trials);
  field("engines", tally.engines);
  field("failures", tally.failures);
}
void fields(Ledger &ledger, auto &&field) {
  field("shard", ledger.shard);
  field("begun", ledger.begun);
  field("open", ledger.open);
  field("finished", ledger.isFinished);
  field("tally", ledger.tally);
}

/// One sample for each cause: the smallest of those that share a telling op.
std::vector<const Sample *> causesAmong(const Failures &failures);

/// The name of a sample's files, without their endings.
std::string fileStem(const Sample &sample);

/// `reproducers` is the folder that has the files.
Report reportOf(const Tally &tally, llvm::StringRef reproducers);

} // namespace bittrue
