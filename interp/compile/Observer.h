// What watches a run. It adds instructions of its own while the kernel is
// compiled, so a program without one pays nothing.
#pragma once

#include "interp/machine/Program.h"

namespace mlir {
class Block;
class Operation;
} // namespace mlir

namespace bittrue::interp {

class Compiler;

class Observer {
public:
  virtual ~Observer() = default;

  /// At the start of a block, whose arguments are defined.
  virtual void enter(Compiler &, mlir::Block &) = 0;
  /// Before any op, terminators too.
  virtual void before(Compiler &, mlir::Operation *) = 0;
  /// After any op but a terminator.
  virtual void after(Compiler &, mlir::Operation *) = 0;

  /// Around each run of a machine, on that machine's thread. `finished` are the
  /// lanes whose trials ran to their end, and will not run again.
  virtual void willRun(Machine &) {}
  virtual void hasRun(Machine &, Lanes /*finished*/) {}
};

} // namespace bittrue::interp
