#include "prove/run/Paths.h"

#include "llvm/ADT/STLExtras.h"

namespace bittrue::prove {

Paths::Paths(Terms &terms) : terms(terms) {
  current = newNode();
  current->born = 0;
  current->isEntered = true;
}

Paths::Node *Paths::newNode() {
  nodes.push_front({.born = ++clock});
  nodes.front().self = nodes.begin();
  stepsTaken += 4;
  return &nodes.front();
}

StoreRef Paths::newStore(size_t cells, const Value &first, unsigned width) {
  stepsTaken += 2 + cells / 8;
  ++clock;
  return new Store{.cells = std::vector(cells, first),
                   .width = width,
                   .born = clock,
                   .serial = clock};
}

void Paths::remember(Store &store, size_t cell, uint32_t writer) {
  auto [entry, isNew] = current->changes.try_emplace({&store, cell});
  if (isNew)
    entry->second = {&store, store.cells[cell], writer};
  else if (entry->second.writer != writer)
    entry->second.writer = anyWriter;
  ++stepsTaken;
}

void Paths::toggle(Node &node) {
  node.isEntered = !node.isEntered;
  stepsTaken += 1 + node.changes.size() / 2;
  for (auto &[place, entry] : node.changes) {
    std::swap(entry.value, entry.store->cells[place.second]);
    entry.store->table.reset();
  }
}

Paths::Node *Paths::branch(Id condition) {
  Node *child = newNode();
  child->parent = current;
  child->condition = condition;
  leaves += !current->children.empty();
  current->children.push_back(child);
  return child;
}

void Paths::enter(Node *node) {
  llvm::SmallVector<Node *> below;
  Node *top = node;
  for (; !top->isEntered; top = top->parent)
    below.push_back(top);
  for (; current != top; current = current->parent)
    toggle(*current);
  for (Node *each : llvm::reverse(below))
    toggle(*each);
  current = node;
}

Paths::Node *Paths::remove(Node *leaf) {
  Node *parent = leaf->parent;
  llvm::erase(parent->children, leaf);
  nodes.erase(leaf->self);
  --leaves;
  return parent;
}

void Paths::collapse(Node *parent) {
  if (parent->children.size() != 1)
    return;
  Node *child = parent->children.front();
  enter(child);
  // Those that left a torn node may hold the stores that were born in it.
  if (parent->isTorn) {
    child->condition = terms.both(parent->condition, child->condition);
  } else {
    child->condition = parent->condition;
    child->guard = parent->guard;
    child->born = parent->born;
  }
  for (auto &[place, entry] : child->changes)
    if (entry.store->born < child->born)
      if (auto [known, isNew] = parent->changes.try_emplace(place, entry);
          known->second.writer != entry.writer)
        known->second.writer = anyWriter;
  stepsTaken += child->changes.size();
  child->changes = std::move(parent->changes);
  child->parent = parent->parent;
  if (child->parent)
    *llvm::find(child->parent->children, parent) = child;
  nodes.erase(parent->self);
}

void Paths::abandon() {
  Node *leaf = current;
  enter(leaf->parent);
  collapse(remove(leaf));
}

Id Paths::conditionOf(const Node *leaf, const Node *top) {
  Id all = 1;
  for (; leaf != top; leaf = leaf->parent)
    all = terms.both(all, leaf->condition);
  return all;
}

void Paths::join(Node *other, Merge merge) {
  Node *mine = current, *top = other;
  while (!top->isEntered)
    top = top->parent;
  std::vector<Change> changes;
  for (Node *leaf : {mine, other})
    for (Node *node = leaf; node != top; node = node->parent) {
      node->isTorn = true;
      for (const auto &[place, entry] : node->changes)
        changes.push_back({entry.store,
                           place.second,
                           entry.writer,
                           entry.store->cells[place.second],
                           {}});
    }
  auto placeOf = [](const Change &each) {
    return std::pair(each.store->serial, each.cell);
  };
  std::ranges::sort(changes, {}, placeOf);
  changes.erase(llvm::unique(changes,
                             [&](Change &kept, const Change &next) {
                               if (placeOf(kept) != placeOf(next))
                                 return false;
                               if (kept.writer != next.writer)
                                 kept.writer = anyWriter;
                               return true;
                             }),
                changes.end());
  stepsTaken += 2 * changes.size();
  enter(other);
  for (Change &change : changes)
    change.theirs = change.store->cells[change.cell];

  Id ofMine = conditionOf(mine, top), ofOther = conditionOf(other, top);
  merge(other->parent == top ? 1 - terms[ofOther] : terms[ofMine], changes);
  bool areAll = mine->parent == top && other->parent == top &&
                top->children.size() == 2 && !top->isTorn;
  enter(top);
  Node *joined = branch(areAll ? 1 : terms.either(ofMine, ofOther));
  Node *parents[] = {remove(mine), remove(other)};
  enter(joined);
  for (Change &change : changes)
    write(*change.store, change.cell, std::move(change.mine), change.writer);
  for (Node *parent : parents)
    if (parent != top)
      collapse(parent);
  collapse(top);
  enter(joined);
}

Id Paths::guard() {
  llvm::SmallVector<Node *> unknown;
  Node *node = current;
  for (; node && !node->guard; node = node->parent)
    unknown.push_back(node);
  Id all = node ? *node->guard : 1;
  for (Node *each : llvm::reverse(unknown))
    each->guard = all = terms.both(all, each->condition);
  return all;
}

std::optional<bool> Paths::decide(Id condition) {
  constexpr unsigned nearest = 16;
  Id opposite = terms.negation(condition);
  const Node *node = current;
  for (unsigned left = nearest; node && left; --left, node = node->parent)
    if (node->condition == condition || node->condition == opposite)
      return node->condition == condition;
  return std::nullopt;
}

} // namespace bittrue::prove
