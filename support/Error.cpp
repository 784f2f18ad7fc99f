#include "support/Error.h"

namespace bittrue {

char LocatedError::ID;
char Refusal::ID;
char Unsupported::ID;
char CouldNotRun::ID;
char Breakdown::ID;

void LocatedError::log(llvm::raw_ostream &out) const {
  if (!location.file.empty())
    out << toString(location) << ": ";
  out << text;
}

llvm::Error refuse(Location location, const llvm::Twine &text) {
  return llvm::make_error<Refusal>(std::move(location), text.str());
}

llvm::Error unsupported(Location location, const llvm::Twine &text) {
  return llvm::make_error<Unsupported>(std::move(location), text.str());
}

llvm::Error couldNotRun(Location location, const llvm::Twine &text) {
  return llvm::make_error<CouldNotRun>(std::move(location), text.str());
}

llvm::Error breakdown(Finding finding) {
  return llvm::make_error<Breakdown>(std::move(finding));
}

} // namespace bittrue
