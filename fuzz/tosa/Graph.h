// A TOSA graph while it is generated: its text, and what is known of each
// tensor in it.
#pragma once

#include "fuzz/programs/generator/Dice.h"
#include "ir/Kernel.h"
#include "ir/analysis/InputBounds.h"

namespace bittrue::graphs {

/// How the bits of an element are typed.
enum class Family { Signless, Unsigned, Quantised, Float, BrainFloat };

struct Node {
  std::string name = {};
  Shape shape = {};
  unsigned width = 0;
  /// No element is larger in magnitude.
  double reach = 0;
  Family family = Family::Signless;

  bool isFloat() const { return family >= Family::Float; }
  /// The same elements in another shape.
  Node sized(const Shape &sizes) const {
    return {{}, sizes, width, reach, family};
  }
  /// `i8`, `ui8` or `f32`. Of a quantised type, the integer that stores it.
  std::string storage() const;
  int64_t rank() const { return std::ssize(shape); }
  int64_t size() const { return llvm::product_of(shape, int64_t{1}); }
  /// A node of width 0 is a shape, whose length is its one size.
  std::string type() const;
};

/// The magnitude of the lowest number of that width.
inline double fullReach(unsigned width) { return std::ldexp(1, width - 1); }

/// `array<i64: 1, 2>`.
std::string arrayOf(llvm::ArrayRef<int64_t> numbers);

class Graph {
public:
  Graph(uint64_t seed, uint64_t index) : dice(seed, index) {}

  /// Mostly something that the graph has computed, and else a new tensor. Its
  /// rank is any from `leastRank` to 4.
  Node operand(llvm::ArrayRef<unsigned> widths, int64_t leastRank = 0,
               double reach = INFINITY);
  /// The same with a shape, or with one that broadcasts to it.
  Node matching(Shape shape, unsigned width, double reach = INFINITY,
                bool mayBroadcast = false);
  /// As `operand` and `matching`, but of the graph's or that node's family.
  Node typedOperand(int64_t leastRank = 0);
  Node like(const Node &node, const Shape &shape, bool mayBroadcast = false);
  /// A constant zero of one element, as a float's zero point is.
  Node zeroLike(const Node &node);
  /// An argument or a constant with elements in [low, high].
  Node fresh(const Shape &shape, unsigned width, double low, double high,
             unsigned percentConstant = 25);
  Node fresh(const Shape &shape, unsigned width) {
    return fresh(shape, width, -fullReach(width), fullReach(width) - 1);
  }
  Node constant(const Shape &shape, unsigned width,
                llvm::ArrayRef<int64_t> elements);
  Node shapeConstant(llvm::ArrayRef<int64_t> sizes);
  /// Mostly an end of the range or near 0.
  int64_t number(double low, double high);

  /// `result` says all but the name.
  Node apply(llvm::StringRef op, llvm::ArrayRef<Node> operands,
             llvm::StringRef attributes, Node result);

  bool isEmpty() const { return computed.empty(); }
  /// A function `graph` that returns what nothing reads.
  std::string finish() const;

  generator::Dice dice;
  /// What it has beside signless integers.
  Family family = Family::Signless;
  /// For each argument.
  std::vector<Bounds> bounds;

private:
  Node *choose(llvm::function_ref<bool(const Node &)> fits);
  Node freshLike(Node node, unsigned percentConstant);
  Node addConstant(Node node, llvm::ArrayRef<std::string> elements);
  Shape drawShape(int64_t leastRank);
  std::string newName() { return "%" + std::to_string(names++); }

  std::vector<Node> arguments, computed;
  std::set<std::string> unread;
  std::string body;
  unsigned names = 0;
};

} // namespace bittrue::graphs
