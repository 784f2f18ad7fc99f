// The lowest layer of the IR builder: lines of text, and the ops on values that
// know nothing of the AST.
#pragma once

#include "ir/ast/IrBuilder.h"
#include "ir/ast/Text.h"

#include "llvm/ADT/StringMap.h"

namespace bittrue::ast {

/// An SSA value, which the typed reading also takes to be of `type`.
struct Value {
  std::string name;
  Type type = {};
};

class Emitter {
public:
  explicit Emitter(Manner manner) : manner(manner) {}

  /// Why the IR is of no use, if something could not be built.
  std::string problem;

protected:
  bool isPlain() const { return manner == Manner::Plain; }
  void decline(const std::string &why);

  void line(const std::string &op);
  /// A line that ends in `{`, and one that begins with `}`.
  void open(const std::string &head);
  void close(const std::string &tail = "");
  std::string newName() { return cat("%", nameCount++); }
  /// `%n = op`.
  Value define(const Type &type, const std::string &op);

  std::string typeText(const Type &type);
  /// `hcl.name` or `allo.name`.
  std::string dialect(llvm::StringRef name);
  bool isMarked(const Type &type) const {
    return !isPlain() && type.kind == Type::Kind::UInt;
  }
  /// The attribute of an op whose result is of that type, after a space.
  const char *mark(const Type &type) const {
    return isMarked(type) ? " {unsigned}" : "";
  }

  /// Plain MLIR has its constants at the start of the function.
  Value constant(const Type &type, const Integer &value);
  /// The number as an attribute of its type is written.
  static std::string literal(const Type &type, const Integer &value);
  Value convert(const Value &value, const Type &type);
  /// An op of `isArithmetic` in the type of `left`.
  Value arithmetic(Op op, const Value &left, const Value &right);
  Value compare(Op op, const Value &left, const Value &right);
  Value choose(const Value &condition, const Value &ifTrue,
               const Value &ifFalse);
  /// Whether the integer is not zero.
  Value truth(const Value &value);

  /// The text of the function's body so far, which starts afresh.
  std::string takeBody();

  const Manner manner;

private:
  Value fixedConstant(const Type &type, const Integer &value);
  Value cast(const std::string &op, const Value &value, const Type &type);
  Value convertInteger(const Value &value, const Type &type);
  Value convertFixed(const Value &value, const Type &type);
  Value floorModulo(const Value &left, const Value &right);

  std::string constants, text;
  llvm::StringMap<std::string> constantNames;
  unsigned depth = 0;
  unsigned nameCount = 0;
};

} // namespace bittrue::ast
