// What a register or a cell holds in a symbolic run.
#pragma once

#include "prove/terms/Terms.h"

namespace bittrue::prove {

struct Symbol;
struct Store;

/// Most are plain bits, and have no symbol.
struct Value {
  /// With a symbol, in a store of bytes: which of its bytes this is.
  uint64_t bits = 0;
  llvm::IntrusiveRefCntPtr<Symbol> symbol = nullptr;

  bool operator==(const Value &) const = default;
};

/// The conditions under which a value is not wholly defined. They may hold more
/// often than the interpreter would say, but for `blank`, which is exact.
struct Flaws {
  Id poison = 0;
  /// Its `vagueBits` go back to a read of what was never written.
  Id vague = 0;
  /// It is a cell that was never written.
  Id blank = 0;
  Int vagueBits = {};

  bool any() const { return poison | vague | blank; }
};

/// A base for IntrusiveRefCntPtr that leaves its class an aggregate.
template <class Self>
struct Counted : llvm::RefCountedBase<Self> {
  Counted() = default;
};

struct Symbol : Counted<Symbol> {
  enum class Kind : uint8_t {
    /// The low `width` bits of `sum`, with zeros above them.
    Number,
    /// The same, once it is worked out from `a` and `b`. Until then only the
    /// low `exactBits` of `sum` are right. Most are truncated before that,
    /// which keeps a wrapping accumulator from costing the square of its
    /// length.
    Extension,
    Addition,
    Subtraction,
    Multiplication,
    /// `store`, as cells of `width`.
    Buffer,
    /// The buffer `a` where `sum` holds, and else `b`.
    Either,
    /// What paths left in a register that none reads after they meet.
    Lost
  };

  Kind kind = Kind::Number;
  uint8_t depth = 0;
  unsigned width = 0, exactBits = 0;
  Sum sum = {};
  Flaws flaws = {};
  /// Its unsigned and its signed number, where they took an atom; else 0.
  Id numbers[2] = {};
  Value a = {}, b = {};
  /// Of a single atom, which loops read many times: its last extension.
  llvm::IntrusiveRefCntPtr<Symbol> extended = nullptr;
  llvm::IntrusiveRefCntPtr<Store> store = nullptr;
};

/// A frame of registers, a buffer, or an object of bytes.
struct Store : Counted<Store> {
  /// Those of memory end with one more, which is 1 as long as it lives.
  std::vector<Value> cells;
  /// Of the cells of memory; else 0.
  unsigned width = 0;
  /// By the clock of Paths. What outlives all paths has 0.
  uint64_t born = 0;
  /// Tells stores apart in an order that repeats.
  uint64_t serial = 0;
  /// As an object that pointers lead to, or 0.
  uint64_t number = 0;
  const void *mark = nullptr;
  bool isConstant = false, mayBeFreed = false;
  /// On the stack, the register that stands for its scope.
  const Value *scope = nullptr;

  /// The last table that was made of it, until it changes.
  struct Table {
    std::array<uint64_t, 4> key;
    Sum values, poisons;
  };
  std::unique_ptr<Table> table = nullptr;

  uint64_t size() const { return cells.size() - 1; }
  uint64_t bytes() const { return size() * storageBytes(width); }
};
using StoreRef = llvm::IntrusiveRefCntPtr<Store>;

/// A tensor of values, in row-major order.
struct Array {
  ElementType type;
  Shape shape;
  std::vector<Value> cells = {};
};

} // namespace bittrue::prove
