#include "interp/observe/Heritage.h"

namespace bittrue::interp {

/// The `what` of arithmetic that has no handler of its own.
enum : uint64_t { ZeroExtension = 1, IndexSum, JoinedParts };

uint64_t Heritage::Bits::low() const {
  uint64_t word = 0;
  std::memcpy(&word, first, std::min(storageBytes(width), 8U));
  return word;
}

bool Heritage::begin(uint32_t newOp, Id newScope) {
  op = newOp;
  // A reduction's region may run where its loop has not begun a turn.
  scope = newScope < lineage.scopes.size() ? newScope : 0;
  isFull |= lineage.values.size() > Lineage::mostValues;
  return !isFull;
}

Heritage::Id Heritage::enterScope(Lineage::Scope inner) {
  isFull |= lineage.scopes.size() > Lineage::mostValues;
  if (isFull || inner.outer >= lineage.scopes.size())
    return 0;
  lineage.scopes.push_back(inner);
  return lineage.scopes.size() - 1;
}

Heritage::Id Heritage::add(Kind kind, Bits bits, std::array<Id, 3> sources,
                           uint64_t what) {
  Id id = lineage.values.size();
  bool hasInput = kind == Kind::Argument || llvm::any_of(sources, [&](Id each) {
                    return lineage[each].hasInput;
                  });
  lineage.values.push_back({kind, bits.isPoison, hasInput, bits.width, op, run,
                            scope,
                            lineage.tests.empty() ? 0 : lineage.tests.back(),
                            sources, what, bits.low()});
  if (const auto *first = static_cast<const uint8_t *>(bits.first);
      bits.width > 64)
    import_bits(lineage.wideBits[id], first, first + storageBytes(bits.width),
                8, /*msv_first=*/false);
  return id;
}

Heritage::Id Heritage::find(Frame frame, Operand operand) const {
  Id id = registers.lookup(frame + operand.offset);
  const Lineage::Value &value = lineage[id];
  return id && value.lowBits == frame[operand.offset + 1] &&
                 value.width <= operand.width &&
                 (!operand.isConstant ||
                  (value.kind == Kind::Given && value.width == operand.width))
             ? id
             : 0;
}

Heritage::Id Heritage::of(Frame frame, Operand operand) {
  Id id = find(frame, operand);
  if (!id)
    return registers[frame + operand.offset] =
               add(Kind::Given, {frame, operand});
  // Such an extension is no instruction.
  return lineage[id].width == operand.width
             ? id
             : add(Kind::Computed, {frame, operand}, {id}, ZeroExtension);
}

Heritage::Id Heritage::of(const Buffer &buffer, uint64_t cell) {
  Contents &contents = memory[&buffer];
  Id &id = contents.cells[cell];
  Bits bits(buffer, cell);
  if (id && lineage[id].lowBits == bits.low())
    return id;
  if (id || !contents.argument)
    return id =
               add(!id && buffer.place == Buffer::Place::Global ? Kind::Given
                                                                : Kind::Unknown,
                   bits);
  Lineage::Input input = *contents.argument;
  input.cell = cell;
  return id = add(Kind::Argument, bits, {}, std::bit_cast<uint64_t>(input));
}

void Heritage::setArgument(Frame frame, Operand reg, Lineage::Input input) {
  registers[frame + reg.offset] =
      add(Kind::Argument, {frame, reg}, {}, std::bit_cast<uint64_t>(input));
}

void Heritage::setArgument(const Buffer &buffer, Lineage::Input first) {
  forget(&buffer);
  memory[&buffer].argument = first;
}

void Heritage::compute(Frame frame, uint64_t what,
                       llvm::ArrayRef<Operand> operands, Operand result) {
  std::array<Id, 3> sources = {};
  for (auto [source, operand] : llvm::zip(sources, operands))
    source = of(frame, operand);
  registers[frame + result.offset] =
      add(Kind::Computed, {frame, result}, sources, what);
}

void Heritage::computeIndex(Frame frame, llvm::ArrayRef<Operand> operands,
                            Operand result) {
  if (addressIn(frame, operands))
    compute(frame, IndexSum, operands, result);
  else
    registers.erase(frame + result.offset);
}

void Heritage::move(Frame frame, Operand from, uint32_t to, bool isChosen) {
  Id id = from.isConstant || find(frame, from) ? of(frame, from) : 0;
  if (id && isChosen && !lineage.tests.empty())
    id = add(Kind::Passed, {frame, from}, {id});
  registers[frame + to] = id;
}

void Heritage::test(Frame frame, Operand condition) {
  if (Id id = find(frame, condition); lineage[id].hasInput)
    lineage.tests.push_back(id);
  isFull |= lineage.tests.size() > Lineage::mostValues;
}

Heritage::Id Heritage::addressIn(Frame frame, llvm::ArrayRef<Operand> indices) {
  for (Operand index : indices)
    if (Id id = find(frame, index); lineage[id].hasInput) {
      while (lineage[id].kind == Kind::Computed && lineage[id].what == IndexSum)
        id = *llvm::find_if(lineage[id].sources,
                            [&](Id each) { return lineage[each].hasInput; });
      return id;
    }
  return 0;
}

void Heritage::load(Frame frame, Operand to, const Buffer &buffer,
                    uint64_t byte, uint64_t bytes, Id address) {
  Bits bits(frame, to);
  uint64_t cell = byte / buffer.valueBytes;
  Id id = of(buffer, cell);
  while (++cell * buffer.valueBytes < byte + bytes)
    id = add(Kind::Computed, bits, {id, of(buffer, cell)}, JoinedParts);
  if (lineage[id].width != to.width)
    id = add(Kind::Computed, bits, {id}, JoinedParts);
  registers[frame + to.offset] = add(Kind::Loaded, bits, {id, address});
}

void Heritage::store(Frame frame, Operand from, const Buffer &buffer,
                     uint64_t byte, uint64_t bytes, Id address) {
  Id whole = of(frame, from);
  for (uint64_t cell = byte / buffer.valueBytes;
       cell * buffer.valueBytes < byte + bytes; ++cell) {
    Id &held = memory[&buffer].cells[cell];
    Id id = whole;
    if (from.width != buffer.width)
      id = add(Kind::Computed, {buffer, cell},
               {whole, bytes < buffer.valueBytes ? held : 0}, JoinedParts);
    held = add(Kind::Stored, {buffer, cell}, {id, address});
  }
}

void Heritage::copy(const Buffer &from, uint64_t source, const Buffer &to,
                    uint64_t target) {
  Id id = of(from, source);
  memory[&to].cells[target] = add(Kind::Loaded, {to, target}, {id});
}

void Heritage::send(Frame frame, llvm::ArrayRef<Slot> slots) {
  sent.clear();
  for (Slot slot : slots)
    sent.push_back(registers.lookup(frame + slot.offset));
}

void Heritage::receive(Frame frame, llvm::ArrayRef<Slot> slots) {
  sent.resize(slots.size());
  for (auto [slot, id] : llvm::zip(slots, sent))
    registers[frame + slot.offset] = std::exchange(id, 0);
}

} // namespace bittrue::interp
