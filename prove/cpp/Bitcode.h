// Makes one closed module of the bitcode of a program's sources.
#pragma once

#include "support/Error.h"

#include <map>
#include <set>

namespace llvm {
class LLVMContext;
class Module;
} // namespace llvm

namespace bittrue::prove {

/// It has `bittrue.call(ptr, ptr addresses)`, as in a csim::Testbench, and
/// `bittrue.start()`, which must come before each call. For the stream that is
/// parameter N it has the functions of a csim::StreamAccess, as
/// `bittrue.construct.N`, `bittrue.put.N`, `bittrue.take.N`, `bittrue.count.N`.
struct Closed {
  std::unique_ptr<llvm::Module> code;
  /// The sizes of those streams.
  std::map<size_t, uint64_t> streamBytes;
};

/// A call that cannot be followed becomes `unreachable`, and so an obligation.
/// Only the `shown` globals stay external.
llvm::Expected<Closed> closeProgram(llvm::ArrayRef<std::string> bitcodes,
                                    const std::set<std::string> &shown,
                                    llvm::LLVMContext &context);

} // namespace bittrue::prove
