// A loaded and verified MLIR module. This header includes none of MLIR's.
#pragma once

#include "support/Error.h"

#include <memory>

namespace mlir {
class Location;
class MLIRContext;
class ModuleOp;
class Operation;
} // namespace mlir

namespace bittrue {

/// Nothing changes a module once it is shared: whoever transforms one works on
/// a `clone`. All modules of a thread share one single-threaded context.
class Module {
public:
  /// Reads MLIR in today's or an older spelling. Every location points into
  /// the file as the user has it. What does not parse or verify is a Refusal.
  static llvm::Expected<std::shared_ptr<Module>> load(llvm::StringRef path);
  /// The same for the bytes of that file.
  static llvm::Expected<std::shared_ptr<Module>> read(llvm::StringRef bytes,
                                                      llvm::StringRef path);
  /// The same for text or bytecode, whose locations give `name` as their file.
  static llvm::Expected<std::shared_ptr<Module>> parse(llvm::StringRef text,
                                                       llvm::StringRef name);
  /// The inverse of `serialize`.
  static llvm::Expected<std::shared_ptr<Module>>
  deserialize(llvm::StringRef bytes);
  ~Module();

  mlir::ModuleOp op() const;
  /// The path or name that the module was read under.
  llvm::StringRef name() const;
  /// The text that the module was read from, without a byte order mark.
  llvm::StringRef source() const;

  /// A function that the module lacks, since it has or reaches an unknown op.
  struct Unread {
    std::string name;
    bool isPublic;
    Note cause;
  };
  llvm::ArrayRef<Unread> unread() const;

  std::shared_ptr<Module> clone() const;
  /// A clone that is to say the same in other ops, for the engines. Passes are
  /// tested on `asWritten`, which for any other module is that itself.
  static std::shared_ptr<Module> standIn(std::shared_ptr<const Module> written);
  const Module &asWritten() const;
  /// The IR as it now stands, in today's spelling and without locations.
  std::string print() const;
  /// The IR with its name and locations, for another process of this build.
  std::string serialize() const;

private:
  struct State;
  explicit Module(std::unique_ptr<State> state);
  std::unique_ptr<State> state;
};

/// Where the op or value stands in the file that was read.
Location locate(mlir::Location location);
Location locate(mlir::Operation *op);
/// Where the op's `loc(...)` annotation points: the frontend's source, as a
/// rule.
std::optional<Location> sourceLocation(mlir::Operation *op);
/// The op's name as the file spells it, such as `hcl.get_bit`.
std::string userOpName(mlir::Operation *op);

/// All but the module itself and the terminators that yield nothing.
size_t countOps(const Module &module);

} // namespace bittrue
