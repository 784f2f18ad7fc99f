// A function in upstream dialects while it is generated: its text, and the
// values that are in scope.
#pragma once

#include "fuzz/programs/generator/Dice.h"
#include "ir/Kernel.h"

#include <set>

namespace bittrue::dialects {

enum class Kind { Scalar, Vector, Tensor, MemRef };

struct Type {
  Kind kind = Kind::Scalar;
  Shape shape = {};
  /// `i8`, `f32` or `index`.
  std::string element = {};
  /// Of a memref that is not row-major from 0.
  Shape strides = {};
  int64_t offset = 0;

  bool operator==(const Type &) const = default;

  int64_t rank() const { return std::ssize(shape); }
  int64_t size() const { return llvm::product_of(shape, int64_t{1}); }
  bool isFloat() const { return llvm::StringRef(element).contains('f'); }
  bool isInteger() const { return !isFloat() && element != "index"; }
  unsigned width() const;

  /// The same elements in another container. A vector of no sizes is a scalar.
  Type as(Kind other, const Shape &sizes) const;
  Type sized(const Shape &sizes) const { return as(kind, sizes); }
  Type scalar() const { return as(Kind::Scalar, {}); }
  Type of(llvm::StringRef other) const { return {kind, shape, other.str()}; }
  std::string text() const;
};

struct Value {
  std::string name;
  Type type;
};

/// What a format's `$N` and `#N` stand for: a text, and its type.
struct Word {
  Word(const Value &value) : text(value.name), type(value.type.text()) {}
  Word(llvm::ArrayRef<Value> values);
  Word(const std::vector<Value> &values) : Word(llvm::ArrayRef(values)) {}
  Word(const Shape &numbers);
  Word(int64_t number) : text(std::to_string(number)) {}
  Word(llvm::StringRef text) : text(text) {}
  Word(const std::string &text) : text(text) {}
  Word(const char *text) : text(text) {}

  std::string text, type;
};

/// `affine_map<(d0, d1) -> (d1, 0)>`, where a negative result is the 0.
std::string affineMap(int64_t dimensions, const Shape &results);
/// `sizes[order[0]], sizes[order[1]], ...`
Shape permuted(const Shape &sizes, const Shape &order);
Shape without(Shape sizes, int64_t axis);

class Writer {
public:
  Writer(uint64_t seed, uint64_t index) : dice(seed, index) {}

  using Test = llvm::function_ref<bool(const Type &)>;

  /// Mostly a value that is in scope, and else a new one of at least that rank.
  /// Some of `elements` must pass the test.
  Value operand(Kind kind, int64_t leastRank = 1, Test fits = nullptr);
  Value integers(Kind kind, int64_t leastRank = 1);
  Value matching(const Type &type);
  /// An argument or a constant.
  Value fresh(const Type &type);
  Value argument(const Type &type);
  Value constant(const Type &type);
  Value constant(const Type &type, int64_t number);
  /// An `index` in [low, high]: a constant, or one that depends on the input or
  /// on a loop's counter.
  Value index(int64_t low, int64_t high);
  /// One that is in bounds for each size.
  std::vector<Value> indices(const Shape &sizes);

  Shape drawShape(int64_t leastRank, int64_t mostRank = 3);
  Shape drawOrder(int64_t count);

  /// Adds an op with one result, which later ops may read. In the format, `$N`
  /// is the text of word N, `#N` its type, and `#r` the result's type.
  Value op(const Type &result, llvm::StringRef format,
           llvm::ArrayRef<Word> words = {});
  /// The same for a value that only its maker reads.
  Value aside(const Type &result, llvm::StringRef format,
              llvm::ArrayRef<Word> words = {});
  void line(llvm::StringRef format, llvm::ArrayRef<Word> words = {});
  /// A name for a block's argument, or for a result that `line` defines.
  Value declare(const Type &type);
  Value offer(const Value &value);
  /// What `fill` adds is indented, and then goes out of scope.
  void region(llvm::function_ref<void()> fill);
  unsigned depth() const { return nesting; }

  /// A function `kernel` that returns what nothing reads, and some of the rest.
  std::string finish();

  generator::Dice dice;
  /// The program's few element types. The first is an integer.
  std::vector<std::string> elements;
  /// What its loops and branches mostly carry.
  Kind carriedKind = Kind::Scalar;
  /// Adds one op of the program's own choice.
  std::function<void()> addAny;
  /// Makes the program use the same few ops of each list again and again.
  llvm::StringRef favourite(llvm::StringRef names);

private:
  const Value *choose(Test fits);

  std::vector<Value> arguments, visible;
  std::set<std::string> unread;
  std::string body;
  unsigned names = 0, nesting = 0;
  uint64_t taste = dice.word();
};

} // namespace bittrue::dialects
