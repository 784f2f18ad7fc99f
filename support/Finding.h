// What bittrue has to say about a program, and where.
#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/JSON.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace bittrue {

/// A place in a user's file. Lines and columns count from 1; 0 is unknown.
struct Location {
  std::string file = {};
  unsigned line = 0;
  unsigned column = 0;

  auto operator<=>(const Location &) const = default;
};

/// `file:line:column`, as far as they are known.
std::string toString(const Location &location);

struct Note {
  std::string message;
  Location location = {};
};

/// A value as reports show it: a number or nested lists of numbers.
struct NamedValue {
  std::string name;
  llvm::json::Value value;
  /// The real numbers that a quantised value stands for, in the same shape.
  std::optional<llvm::json::Value> real = {};
};

/// The input that proves a finding.
struct Example {
  /// One value per argument.
  std::vector<NamedValue> inputs = {};
  /// The cell that `answers` speak of, such as `ret0[2]`; empty without them.
  std::string cell = {};
  /// What each engine gave for that cell, under the engine's name.
  std::vector<NamedValue> answers = {};
  /// In a sequence or a data set, how many calls went before this one.
  std::optional<uint64_t> sample = {};
  /// The inputs of those calls, if it takes them and they are not too many.
  std::vector<std::vector<NamedValue>> earlier = {};
  /// Whether they are too many.
  bool lacksEarlier = false;
};

/// Where the engines part, and the way from there to the output. The report
/// writers define it.
struct Explanation;

struct Finding {
  enum class Kind {
    Hint,
    Signedness,
    Type,
    Mismatch,
    Undefined,
    Crash,
    Timeout
  };
  enum class Severity { Warning, Error };

  Kind kind;
  Severity severity = Severity::Error;
  /// A short stable name for the fault within its kind, such as
  /// `signed-compare`. Code tells findings apart by this, never by `message`.
  std::string rule = {};
  /// What is wrong, in the user's terms: one line, no full stop.
  std::string message = {};
  Location location = {};
  std::vector<Note> notes = {};
  /// How to mend it, where that is known.
  std::string fix = {};
  std::optional<Example> example = {};
  std::shared_ptr<const Explanation> explanation = {};
  /// The pass at fault, where there is one.
  std::string pass = {};
  /// The file that fails again, for a finding of the fuzzer.
  std::string reproducer = {};

  bool isError() const { return severity == Severity::Error; }
};

llvm::StringRef toString(Finding::Kind kind);
llvm::StringRef toString(Finding::Severity severity);

/// The words of a verifier or a compiler that the finding quotes, without names
/// and numbers; empty if it quotes none.
std::string complaintOf(const Finding &finding);

} // namespace bittrue
