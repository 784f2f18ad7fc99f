// Turns the locations that MLIR gives in an upgraded text into places in the
// user's file. ir/Module.h has the functions that read them back.
#pragma once

#include "ir/upgrade/Upgrade.h"

#include "mlir/IR/BuiltinOps.h"

#include "llvm/Support/SourceMgr.h"

namespace mlir {
class AsmParserState;
} // namespace mlir

namespace bittrue::upgrade {

class Places {
public:
  /// `source` and `upgraded` must outlive this.
  Places(llvm::StringRef source, llvm::StringRef name, const Upgraded &upgraded,
         mlir::MLIRContext *context);

  /// The upgraded text, for MLIR to parse.
  const llvm::SourceMgr &parserInput() const { return input; }

  /// Gives every op and argument its place. `definitions` is needed, and has
  /// been filled by the parser, if the text has `loc(...)` annotations.
  void relocate(mlir::Block &parsed,
                const mlir::AsmParserState &definitions) const;

  /// The place that a diagnostic means, before or after `relocate`.
  Location locate(mlir::Location location) const;
  /// The name, quoted or not, that the user wrote at a location of the parser.
  llvm::StringRef nameAt(mlir::Location location) const;

private:
  /// Of a location that the parser made, its position in the upgraded text.
  llvm::SMLoc positionOf(mlir::Location location) const;
  const char *originOf(llvm::SMLoc position) const;
  mlir::Location place(mlir::Location location, llvm::SMLoc definition) const;

  const EditedText &edited;
  llvm::StringRef source;
  mlir::StringAttr fileName;
  mlir::StringAttr inputName;
  mutable llvm::SourceMgr input;
  llvm::SourceMgr original;
};

} // namespace bittrue::upgrade
