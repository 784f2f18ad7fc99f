#include "prove/run/Cells.h"

namespace bittrue::prove {

/// How many of the pieces, from the first on, are of one value in its order.
static size_t runOfPieces(llvm::ArrayRef<Value> pieces) {
  const Value &first = pieces.front();
  size_t count = 1;
  while (count < pieces.size() && pieces[count].symbol == first.symbol &&
         (first.symbol ? pieces[count].bits == first.bits + count : count < 8))
    ++count;
  return count;
}

static Value joinPieces(Values &values, llvm::ArrayRef<Value> pieces) {
  llvm::SmallVector<Values::Part, 2> parts;
  while (!pieces.empty()) {
    const Value &first = pieces.front();
    size_t count = runOfPieces(pieces);
    Value part;
    if (first.symbol)
      part = values.extract({0, first.symbol}, 8 * first.bits, 8 * count);
    for (size_t at = 0; !first.symbol && at < count; ++at)
      part.bits |= pieces[at].bits << 8 * at;
    pieces = pieces.drop_front(count);
    if (parts.empty() && pieces.empty())
      return part;
    parts.emplace_back(std::move(part), 8 * count);
  }
  return values.concatenate(parts);
}

static Value pieceOf(const Value &value, uint64_t byte) {
  if (value.symbol)
    return {byte, value.symbol};
  return {byte < 8 ? value.bits >> 8 * byte & 0xff : 0};
}

Value readBits(Values &values, const Store &store, uint64_t offset,
               unsigned width) {
  if (store.width == 8) {
    const Value &first = store.cells[offset];
    if (width == 8 && first.bits == 0 && first.symbol &&
        first.symbol->width <= 8 && !first.symbol->flaws.any())
      return first;
    Value whole = joinPieces(
        values, llvm::ArrayRef(store.cells).slice(offset, (width + 7) / 8));
    return width % 8 ? values.truncate(whole, width) : whole;
  }
  unsigned each = storageBytes(store.width);
  if (store.width == width && offset % each == 0)
    return store.cells[offset / each];
  llvm::SmallVector<Values::Part, 2> parts;
  for (uint64_t bit = 8 * offset, end = bit + width; bit < end;) {
    unsigned first = bit % (8 * each);
    bool isPadding = first >= store.width;
    unsigned count = std::min<uint64_t>(
        end - bit, (isPadding ? 8 * each : store.width) - first);
    parts.emplace_back(
        isPadding ? values.blank
                  : values.extract(store.cells[bit / (8 * each)], first, count),
        count);
    bit += count;
  }
  return values.concatenate(parts);
}

void writeBits(Values &values, Paths &paths, Store &store, uint64_t offset,
               unsigned width, const Value &value) {
  unsigned each = storageBytes(store.width);
  if (store.width == width && offset % each == 0)
    return paths.write(store, offset / each, value);
  if (width % 8) {
    unsigned spare = 8 - width % 8;
    return writeBits(
        values, paths, store, offset, width + spare,
        values.concatenate({{value, width}, {values.blank, spare}}));
  }
  if (store.width == 8) {
    for (unsigned byte = 0; byte < width / 8; ++byte)
      paths.write(store, offset + byte, pieceOf(value, byte));
    return;
  }
  for (unsigned done = 0; done < width;) {
    uint64_t bit = 8 * offset + done, cell = bit / (8 * each);
    unsigned first = bit % (8 * each);
    unsigned count = std::min(width - done, 8 * each - first);
    if (first < store.width) {
      unsigned held = std::min(count, store.width - first);
      paths.write(store, cell,
                  values.insert(store.cells[cell], store.width, first, held,
                                values.extract(value, done, held)));
    }
    done += count;
  }
}

size_t mergeBytes(Values &values, const Sum &condition,
                  llvm::MutableArrayRef<Paths::Change> changes) {
  constexpr size_t longest = 256;
  const Paths::Change &first = changes.front();
  llvm::SmallVector<Value, 8> mine, theirs;
  for (const Paths::Change &change : changes.take_front(longest)) {
    // The last cell is the store's life, and no byte.
    if (change.store != first.store ||
        change.cell != first.cell + mine.size() ||
        (change.cell == first.store->size() && !mine.empty()))
      break;
    mine.push_back(change.mine);
    theirs.push_back(change.theirs);
  }
  size_t count = 0;
  for (llvm::ArrayRef<Value> side : {llvm::ArrayRef(mine), {theirs}})
    if (side.front().symbol && side.front() != values.blank)
      count = std::max(count, runOfPieces(side));
  if (count == 0)
    count = std::bit_floor(std::min<size_t>(
        mine.size(), size_t{1} << std::countr_zero(first.cell | 8)));
  mine.truncate(count);
  theirs.truncate(count);
  if (mine == theirs)
    return count;
  Value ifTrue = joinPieces(values, mine);
  Value merged = values.choose(condition, ifTrue, joinPieces(values, theirs));
  for (size_t byte = 0; byte < count; ++byte)
    changes[byte].mine = pieceOf(merged, byte);
  return count;
}

} // namespace bittrue::prove
