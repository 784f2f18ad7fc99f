// The paths into which branches on data have parted a run. They form a tree,
// whose leaves wait or run. Registers and memory are those of one node at a
// time: each node holds what it changed, and is done or undone by a swap.
#pragma once

#include "prove/run/Value.h"

#include <list>

namespace bittrue::prove {

class Paths {
public:
  /// The `writer` of a cell that more instructions than one may write.
  static constexpr uint32_t anyWriter = UINT32_MAX;

  struct Node;
  explicit Paths(Terms &terms);

  /// A store that no other path has seen.
  StoreRef newStore(size_t cells, const Value &first, unsigned width);
  /// Whether no waiting path can reach it.
  bool isPrivate(const Store &store) const {
    return store.born >= current->born;
  }
  void write(Store &store, size_t cell, Value value,
             uint32_t writer = anyWriter) {
    if (!isPrivate(store)) [[unlikely]]
      remember(store, cell, writer);
    if (store.table) [[unlikely]]
      store.table.reset();
    store.cells[cell] = std::move(value);
  }

  /// A new leaf under the current node. The conditions of a node's children
  /// exclude one another, and leave nothing out.
  Node *branch(Id condition);
  void enter(Node *node);
  /// Drops the current leaf, which is not the only one. What the others are
  /// told of its inputs no longer matters.
  void abandon();

  /// A cell in which two paths may differ.
  struct Change {
    StoreRef store;
    size_t cell;
    uint32_t writer;
    Value mine, theirs;
  };
  /// Is given the condition for `mine`, and the changes by store and cell. It
  /// leaves in `mine` what each cell is to hold.
  using Merge =
      llvm::function_ref<void(const Sum &, llvm::MutableArrayRef<Change>)>;
  /// Makes one leaf of the current one and the other, and enters it.
  void join(Node *other, Merge merge);

  /// Under which the current path is taken.
  Id guard();
  /// What the nearest branches say of the condition.
  std::optional<bool> decide(Id condition);
  size_t count() const { return leaves; }

  struct Node {
    Node *parent = nullptr;
    llvm::SmallVector<Node *, 2> children = {};
    Id condition = 1;
    std::optional<Id> guard = {};
    uint64_t born = 0;
    bool isEntered = false;
    /// Whether a path of its own has joined one outside, so that its children
    /// no longer cover its condition.
    bool isTorn = false;
    struct Entry {
      StoreRef store;
      /// What the cell held before while the node is entered, and else after.
      Value value;
      uint32_t writer;
    };
    llvm::DenseMap<std::pair<Store *, size_t>, Entry> changes{};
    std::list<Node>::iterator self = {};
  };
  Node *current = nullptr;

private:
  Node *newNode();
  void remember(Store &store, size_t cell, uint32_t writer);
  static void toggle(Node &node);
  /// Takes out a leaf that is not entered, and gives its parent.
  Node *remove(Node *leaf);
  /// Puts an only child in the place of its parent.
  void collapse(Node *parent);
  /// The conditions from the leaf up to below `top`.
  Id conditionOf(const Node *leaf, const Node *top);

  Terms &terms;
  std::list<Node> nodes;
  uint64_t clock = 0;
  size_t leaves = 1;
};

} // namespace bittrue::prove
