// The ways in which a request fails. Each is a type of its own, and each maps
// to one exit status.
#pragma once

#include "support/Finding.h"

#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

namespace bittrue {

/// A message about a place in a user's file.
class LocatedError : public llvm::ErrorInfo<LocatedError> {
public:
  static char ID;

  LocatedError(Location location, std::string text)
      : location(std::move(location)), text(std::move(text)) {}
  void log(llvm::raw_ostream &out) const override;
  std::error_code convertToErrorCode() const override {
    return llvm::inconvertibleErrorCode();
  }

  Location location;
  std::string text;
};

/// The call or its input is wrong. Exit status 2.
class Refusal : public llvm::ErrorInfo<Refusal, LocatedError> {
public:
  static char ID;
  using ErrorInfo::ErrorInfo;
};

/// The input is valid, but has something that an engine does not run.
class Unsupported : public llvm::ErrorInfo<Unsupported, Refusal> {
public:
  static char ID;
  using ErrorInfo::ErrorInfo;
};

/// A tool is missing, or declined with a diagnostic. Exit status 3.
class CouldNotRun : public llvm::ErrorInfo<CouldNotRun, LocatedError> {
public:
  static char ID;
  using ErrorInfo::ErrorInfo;
};

/// A compiler died, hung or left invalid IR, which is a finding. Exit status 1.
class Breakdown : public llvm::ErrorInfo<Breakdown, LocatedError> {
public:
  static char ID;
  explicit Breakdown(Finding finding)
      : ErrorInfo(finding.location, finding.message),
        finding(std::move(finding)) {}

  Finding finding;
};

llvm::Error refuse(Location location, const llvm::Twine &text);
llvm::Error unsupported(Location location, const llvm::Twine &text);
llvm::Error couldNotRun(Location location, const llvm::Twine &text);
llvm::Error breakdown(Finding finding);

} // namespace bittrue
