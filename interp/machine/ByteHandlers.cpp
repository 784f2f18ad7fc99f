// Runs the instructions of Bytes.h.
#include "interp/machine/Bytes.h"
#include "interp/machine/Octets.h"
#include "interp/machine/Partials.h"
#include "support/Limits.h"

#include "llvm/Support/FormatVariadic.h"

namespace bittrue::interp {
namespace {

using Place = Buffer::Place;

/// Objects that have no buffer yet count toward no other limit.
constexpr size_t mostObjects = 1 << 23;
/// Bytes are moved in pieces of this size, which takes little memory.
constexpr uint64_t octetsAtOnce = 4096;

uint64_t wordAt(Frame frame, uint32_t offset, unsigned lane = 0) {
  return read<uint64_t>(frame, offset, lane);
}

void setWordAt(Frame frame, uint32_t offset, uint64_t value) {
  frame[offset] = 0;
  frame[offset + 1] = value;
}

uint8_t *bytesAt(Frame frame, uint32_t offset) {
  return reinterpret_cast<uint8_t *>(frame + offset + 1);
}

Object objectAround(Buffer *buffer, uint32_t site) {
  return {buffer, buffer->cells * buffer->valueBytes, site, buffer->place,
          /*isPinned=*/true};
}

/// Null if the number is of none, or of one that has ended.
Object *objectFor(Machine &machine, uint32_t site, uint64_t number) {
  if (Object *object = machine.objects.find(number)) [[likely]]
    return object->buffer && object->buffer->isFreed ? nullptr : object;
  if (number - firstObject >= machine.program.globals.size())
    return nullptr;
  Buffer *buffer = machine.global(site, number - firstObject);
  return buffer ? &machine.objects.enter(number, objectAround(buffer, 0))
                : nullptr;
}

bool hasEnded(const Machine &machine, uint64_t number) {
  return number >= firstObject + machine.program.globals.size() &&
         number < machine.objects.next();
}

std::string nameOfObject(const Machine &machine, const Object &object) {
  return object.site ? machine.program.sites[object.site].text : "a global";
}

/// The registers of a pointer, and what is done through it.
struct Reaching {
  uint32_t object, offset;
  uint64_t bytes;
  bool writes;
  uint64_t alignment = 1;
};

bool mayReach(const Object &object, uint64_t offset, const Reaching &reaching) {
  return !object.isDormant && offset <= object.size &&
         reaching.bytes <= object.size - offset &&
         (offset & (reaching.alignment - 1)) == 0 &&
         !(reaching.writes && object.buffer && !object.buffer->writable);
}

[[gnu::cold, gnu::noinline]] void failReach(uint32_t site, Frame frame,
                                            Machine &machine,
                                            const Reaching &reaching) {
  auto fail = [&](llvm::StringRef rule, const llvm::Twine &text) {
    machine.fail(site, rule, text);
  };
  for (uint32_t part : {reaching.offset, reaching.object})
    if (frame[part])
      return (void)machine.failOnPoison(site, frame[part], "an address");
  uint64_t number = wordAt(frame, reaching.object);
  uint64_t offset = wordAt(frame, reaching.offset);
  const Object *object = objectFor(machine, site, number);
  if (!object && hasEnded(machine, number))
    return fail("use-after-free",
                "uses memory that was freed, or whose function has returned");
  if (!object && number - firstObject < machine.program.globals.size())
    return; // The machine has stopped for lack of memory.
  if (!object)
    return fail("out-of-bounds", number || offset
                                     ? "uses a pointer to no object"
                                     : "uses a null pointer");
  std::string name = nameOfObject(machine, *object);
  if (object->isDormant)
    return fail("use-after-free", "uses " + name + " after its lifetime");
  if (!mayReach(*object, offset, {0, 0, reaching.bytes, false}))
    return fail("out-of-bounds",
                llvm::formatv("is out of bounds: it reaches {0} bytes at the "
                              "offset {1}, but {2} has {3}",
                              reaching.bytes, static_cast<int64_t>(offset),
                              name, object->size));
  if (offset % reaching.alignment)
    return fail("misaligned",
                llvm::formatv("promises an alignment of {0}, but is at the "
                              "offset {1} of {2}",
                              reaching.alignment, offset, name));
  fail("constant-written", "writes to " + name + ", which is constant");
}

/// Null, after stopping, if the access is undefined.
Object *reachObject(uint32_t site, Frame frame, Machine &machine,
                    const Reaching &reaching) {
  Object *object = objectFor(machine, site, wordAt(frame, reaching.object));
  if (object && !(frame[reaching.object] | frame[reaching.offset]) &&
      mayReach(*object, wordAt(frame, reaching.offset), reaching)) [[likely]]
    return object;
  failReach(site, frame, machine, reaching);
  return nullptr;
}

/// Puts the object's bytes into cells of `width`.
[[gnu::noinline]] Buffer *regroup(uint32_t site, Machine &machine,
                                  Object &object, unsigned width) {
  if (object.buffer && machine.program.lanes > 1) {
    machine.drop(machine.active);
    return nullptr;
  }
  uint64_t cells = llvm::divideCeil(object.size, storageBytes(width));
  Buffer *made = machine.allocate(site, cells, width);
  if (!made || !machine.charge(site, cells / cellsPerAllocationStep))
    return nullptr;
  for (uint64_t at = 0; object.buffer && at < object.size; at += octetsAtOnce)
    writeOctets(machine, *made, at,
                readOctets(machine, *object.buffer, at,
                           std::min(octetsAtOnce, object.size - at)),
                site);
  return object.buffer = made;
}

/// An object that has no cells yet gets them of `width`.
Buffer *cellsOfObject(uint32_t site, Machine &machine, Object &object,
                      unsigned width) {
  return object.buffer ? object.buffer : regroup(site, machine, object, width);
}

/// Cells that can hold whatever is written to any of their bytes.
Buffer *cellsForOctets(uint32_t site, Machine &machine, Object &object) {
  return object.isPinned || (object.buffer && object.buffer->width == 8)
             ? object.buffer
             : regroup(site, machine, object, 8);
}

/// A bound on a float's error does not hold for a part of its bits.
bool areCertain(uint32_t site, Machine &machine, llvm::ArrayRef<Octet> octets) {
  const Octet *tagged = llvm::find_if(
      octets, [](const Octet &octet) { return isTag(octet.origin); });
  return tagged == octets.end() ||
         machine.failOnPoison(site, tagged->origin, "");
}

/// Whether the bytes are whole cells without padding or poison.
bool arePlainCells(const Buffer &buffer, uint64_t offset, uint64_t bytes) {
  return buffer.width == 8 * buffer.valueBytes &&
         (offset | bytes) % buffer.valueBytes == 0 &&
         std::has_single_bit(buffer.valueBytes) &&
         std::all_of(&buffer.shadow[offset / buffer.valueBytes],
                     &buffer.shadow[(offset + bytes) / buffer.valueBytes],
                     std::logical_not());
}

Reaching reachingOf(const Instr &instr, bool writes) {
  return {instr.a, instr.b, (instr.width + 7) / 8, writes,
          static_cast<uint64_t>(instr.k[0])};
}

[[gnu::noinline]] bool loadOctets(const Instr &instr, Frame frame,
                                  Machine &machine, const Buffer &buffer) {
  uint64_t offset = wordAt(frame, instr.b), bytes = (instr.width + 7) / 8;
  std::fill_n(frame + instr.result, 1 + wordsOf(instr.width), 0);
  if (instr.width % 8 == 0 && arePlainCells(buffer, offset, bytes)) {
    std::memcpy(bytesAt(frame, instr.result), &buffer.data[offset], bytes);
    return true;
  }
  Octets octets = readOctets(machine, buffer, offset, bytes);
  frame[instr.result] = joinValue(machine, octets, bytesAt(frame, instr.result),
                                  instr.width, instr.site);
  return areCertain(instr.site, machine, octets);
}

[[gnu::noinline]] bool storeOctets(const Instr &instr, Frame frame,
                                   Machine &machine, Object &object) {
  const Buffer *buffer = cellsForOctets(instr.site, machine, object);
  if (!buffer)
    return false;
  uint64_t offset = wordAt(frame, instr.b);
  const uint8_t *value = bytesAt(frame, instr.result);
  if (buffer->width == 8 && instr.width % 8 == 0 && !frame[instr.result]) {
    std::memcpy(&buffer->data[offset], value, instr.width / 8);
    std::fill_n(&buffer->shadow[offset], instr.width / 8, 0);
    return true;
  }
  Octets octets = splitValue(machine, value, instr.width, frame[instr.result]);
  writeOctets(machine, *buffer, offset, octets, instr.site);
  return areCertain(instr.site, machine, octets);
}

template <bool Writes>
bool accessBits(const Instr &instr, Frame frame, Machine &machine) {
  Object *object =
      reachObject(instr.site, frame, machine, reachingOf(instr, Writes));
  const Buffer *buffer =
      object ? cellsOfObject(instr.site, machine, *object, instr.width)
             : nullptr;
  if (!buffer)
    return false;
  // No object is so large that its offsets need more.
  auto offset = static_cast<uint32_t>(wordAt(frame, instr.b));
  uint32_t cell = offset / buffer->valueBytes;
  if (buffer->width != instr.width || offset % buffer->valueBytes)
    return Writes ? storeOctets(instr, frame, machine, *object)
                  : loadOctets(instr, frame, machine, *buffer);
  uint8_t *memory = &buffer->data[offset];
  uint8_t *value = bytesAt(frame, instr.result);
  if (Writes)
    buffer->shadow[cell] = frame[instr.result];
  else
    setWordAt(frame, instr.result, 0);
  withValueBytes(buffer->valueBytes, [&](auto size) {
    std::memcpy(Writes ? memory : value, Writes ? value : memory, size);
  });
  if (!Writes && buffer->shadow[cell]) {
    frame[instr.result] = buffer->shadow[cell];
    setPoison<poisonOfLoad>(instr, frame, machine);
  }
  return true;
}

void moveLanes(const Instr &instr, Frame frame, const Buffer &buffer,
               uint64_t cell, Lanes lanes, bool writes) {
  LaneShadow &shadow = buffer.laneShadow(cell);
  if (writes)
    shadow = {static_cast<Lanes>((shadow.poison & ~lanes) |
                                 (frame[instr.result] & lanes)),
              shadow.unwritten & ~lanes};
  else
    frame[instr.result] |= shadow.poison & lanes;
  uint8_t *memory = buffer.at(cell);
  size_t apart = buffer.at(cell, 1) - memory, words = wordsOf(instr.width);
  uint64_t *values = frame + instr.result + 1;
  withValueBytes(buffer.valueBytes, [&](auto size) {
    eachOf(lanes, [&](size_t lane) {
      uint64_t *value = values + lane * words;
      if (writes)
        return (void)std::memcpy(memory + lane * apart, value, size);
      *value = 0;
      std::memcpy(value, memory + lane * apart, size);
    });
  });
}

template <bool Writes>
bool accessBitsOfLanes(const Instr &instr, Frame frame, Machine &machine) {
  Object *object = frame[instr.a]
                       ? nullptr
                       : objectFor(machine, instr.site, wordAt(frame, instr.a));
  const Buffer *buffer =
      object ? cellsOfObject(instr.site, machine, *object, instr.width)
             : nullptr;
  if (!buffer || buffer->width != instr.width)
    return machine.drop(machine.active);
  if (!machine.drop(frame[instr.b]))
    return false;
  if (!Writes)
    frame[instr.result] = 0;
  auto access = [&](Lanes lanes) {
    uint64_t offset = wordAt(frame, instr.b, std::countr_zero(lanes));
    if (mayReach(*object, offset, reachingOf(instr, Writes)) &&
        offset % buffer->valueBytes == 0)
      moveLanes(instr, frame, *buffer, offset / buffer->valueBytes, lanes,
                Writes);
    else
      machine.drop(lanes);
  };
  uint64_t usual = wordAt(frame, instr.b, std::countr_zero(machine.active));
  Lanes others = machine.active & lanesWhere(laneCount, [&](size_t lane) {
                   return wordAt(frame, instr.b, lane) != usual;
                 });
  access(machine.active & ~others);
  eachOf(others, [&](size_t lane) { access(Lanes{1} << lane); });
  return machine.active != 0;
}

/// Charges for the bytes in register c. None, after stopping, if it cannot.
std::optional<uint64_t> countOfBytes(const Instr &instr, Frame frame,
                                     Machine &machine) {
  uint64_t count = wordAt(frame, instr.c);
  bool goesOn = frame[instr.c]
                    ? machine.failOnPoison(instr.site, frame[instr.c], "a size")
                    : machine.charge(instr.site, std::min(count, objectLimit) /
                                                     cellsPerAllocationStep);
  return goesOn ? std::optional(count) : std::nullopt;
}

/// Whether all lanes that matter may be overwritten at once.
bool areAllActive(const Machine &machine) {
  return machine.active == machine.alive;
}

void copyWholeCells(const Buffer &source, uint64_t from, const Buffer &target,
                    uint64_t to, uint64_t cells) {
  size_t shadowWords = source.isMany ? 2 : 1;
  std::memmove(&target.shadow[to * shadowWords],
               &source.shadow[from * shadowWords],
               cells * shadowWords * sizeof(uint32_t));
  if (source.copies == target.copies)
    return (void)std::memmove(target.at(to), source.at(from),
                              cells * source.copies * source.valueBytes);
  for (uint64_t cell = 0; cell < cells; ++cell)
    for (unsigned lane = 0; lane < target.copies; ++lane)
      std::memcpy(target.at(to + cell, lane), source.at(from + cell),
                  source.valueBytes);
}

bool copyOctets(const Instr &instr, Frame frame, Machine &machine) {
  std::optional<uint64_t> count = countOfBytes(instr, frame, machine);
  if (count.value_or(0) == 0)
    return count.has_value();
  Reaching reading{static_cast<uint32_t>(instr.k[0]),
                   static_cast<uint32_t>(instr.k[1]), *count, false};
  Object *target = reachObject(instr.site, frame, machine, reading)
                       ? reachObject(instr.site, frame, machine,
                                     {instr.a, instr.b, *count, true})
                       : nullptr;
  if (!target)
    return false;
  Object *source = machine.objects.find(wordAt(frame, reading.object));
  uint64_t from = wordAt(frame, reading.offset), to = wordAt(frame, instr.b);
  if (!instr.k[2] && source == target && from != to && from < to + *count &&
      to < from + *count)
    return machine.fail(instr.site, "overlapping-copy",
                        "copies between parts of " +
                            nameOfObject(machine, *source) + " that overlap");
  if (!source->buffer && !target->buffer)
    return true;
  unsigned width = (source->buffer ? source : target)->buffer->width;
  if (!cellsOfObject(instr.site, machine, *source, width) ||
      !cellsOfObject(instr.site, machine, *target, width))
    return false;

  uint64_t each = storageBytes(width);
  if (target->buffer->width == width && from % each == 0 && to % each == 0 &&
      *count % each == 0 && areAllActive(machine)) {
    copyWholeCells(*source->buffer, from / each, *target->buffer, to / each,
                   *count / each);
    return true;
  }
  if (machine.program.lanes > 1)
    return machine.drop(machine.active);
  if (!cellsForOctets(instr.site, machine, *target))
    return false;
  for (uint64_t done = 0; done < *count; done += octetsAtOnce) {
    uint64_t piece = std::min(octetsAtOnce, *count - done);
    uint64_t at = from < to ? *count - done - piece : done;
    Octets octets = readOctets(machine, *source->buffer, from + at, piece);
    writeOctets(machine, *target->buffer, to + at, octets, instr.site);
    if (!areCertain(instr.site, machine, octets))
      return false;
  }
  return true;
}

bool fillOctets(const Instr &instr, Frame frame, Machine &machine) {
  std::optional<uint64_t> count = countOfBytes(instr, frame, machine);
  if (count.value_or(0) == 0)
    return count.has_value();
  Object *object = machine.objects.find(wordAt(frame, instr.a));
  if (object && instr.k[1] && object->isDormant) {
    if (!areAllActive(machine))
      return machine.drop(machine.active);
    object->isDormant = false;
  }
  object =
      reachObject(instr.site, frame, machine, {instr.a, instr.b, *count, true});
  if (object && instr.k[1]) {
    object->isDormant = instr.k[1] == handlers::Ends;
    if (!object->buffer)
      return true;
  }
  const Buffer *buffer =
      object ? cellsOfObject(instr.site, machine, *object, 8) : nullptr;
  if (!buffer)
    return false;
  uint64_t to = wordAt(frame, instr.b), each = buffer->valueBytes;
  const uint8_t *value = bytesAt(frame, instr.k[0]);
  Poison poison = instr.k[1] ? neverWritten : frame[instr.k[0]];
  if (to % each == 0 && *count % each == 0 && areAllActive(machine) &&
      (instr.k[1] || (buffer->width == 8 * each && !poison))) {
    size_t shadowWords = buffer->isMany ? 2 : 1;
    std::memset(buffer->at(to / each), *value, *count * buffer->copies);
    std::fill_n(&buffer->shadow[to / each * shadowWords],
                *count / each * shadowWords, poison);
    return true;
  }
  if (machine.program.lanes > 1)
    return machine.drop(machine.active);
  buffer = cellsForOctets(instr.site, machine, *object);
  Octet octet = splitValue(machine, value, 8, poison).front();
  for (uint64_t done = 0; buffer && done < *count; done += octetsAtOnce)
    writeOctets(machine, *buffer, to + done,
                Octets(std::min(octetsAtOnce, *count - done), octet),
                instr.site);
  return buffer;
}

bool addObject(const Instr &instr, Frame frame, Machine &machine,
               const Object &object, const Task *task) {
  if (object.size > limits::memoryBytes)
    return machine.exceed(instr.site, "memory-limit",
                          llvm::Twine(limits::memoryBytes >> 20) +
                              " MiB of buffers");
  if (machine.objects.size() >= mostObjects ||
      machine.objects.next() >= objectLimit)
    return machine.exceed(instr.site, "memory-limit",
                          llvm::Twine(mostObjects) + " objects");
  setWordAt(frame, instr.result, machine.objects.add(object, task));
  return true;
}

bool makeObject(const Instr &instr, Frame frame, Machine &machine) {
  if (frame[instr.a])
    return machine.failOnPoison(instr.site, frame[instr.a], "a size");
  return addObject(instr, frame, machine,
                   {.size = wordAt(frame, instr.a),
                    .site = instr.site,
                    .place = instr.k[0] ? Place::Stack : Place::Heap},
                   instr.k[0] ? machine.task : nullptr);
}

bool freeObject(const Instr &instr, Frame frame, Machine &machine) {
  uint64_t number = wordAt(frame, instr.a), offset = wordAt(frame, instr.b);
  for (uint32_t part : {instr.a, instr.b})
    if (frame[part])
      return machine.failOnPoison(instr.site, frame[part], "an address");
  if (!number && !offset)
    return true;
  const Object *object = objectFor(machine, instr.site, number);
  if (!object && hasEnded(machine, number))
    return machine.fail(instr.site, "use-after-free",
                        "frees memory a second time");
  if (!object || offset || object->place != Place::Heap)
    return machine.fail(instr.site, "bad-free",
                        "frees memory that malloc did not give");
  machine.objects.end(number);
  return true;
}

bool unwindObjects(const Instr &instr, Frame frame, Machine &machine) {
  if (frame[instr.a])
    return machine.failOnPoison(instr.site, frame[instr.a], "an address");
  machine.objects.unwind(wordAt(frame, instr.a), machine.task);
  return true;
}

uint64_t sizeOfObject(Machine &machine, uint64_t number) {
  if (const Object *object = machine.objects.find(number))
    return object->size;
  const std::vector<Global> &globals = machine.program.globals;
  if (number - firstObject < globals.size())
    return globals[number - firstObject].contents.bytes().size();
  return hasEnded(machine, number) ? objectLimit : 0;
}

struct AdvanceWithin {
  template <unsigned L>
  static void run(const Instr &instr, Frame frame, Machine &machine) {
    uint64_t size = sizeOfObject(machine, wordAt(frame, instr.a));
    // An index past these leaves every object.
    uint64_t below = instr.k[1] ? 0 : objectLimit, span = below + objectLimit;
    Lanes outside = lanesWhere(L, [&](size_t lane) {
      uint64_t from = wordAt(frame, instr.b, lane);
      uint64_t index = wordAt(frame, instr.c, lane);
      uint64_t to = from + index * instr.k[0];
      write(frame, instr.result, lane, to);
      return index != 0 && (index + below > span || std::max(from, to) > size);
    });
    Poison given = merge<L>(machine, frame[instr.b], frame[instr.c]);
    frame[instr.result] = merge<L>(machine, given, poisonIn<L>(outside, instr));
  }
};

bool exposeBuffer(const Instr &instr, Frame frame, Machine &machine) {
  Buffer *buffer = readBuffer(frame, instr.a);
  uint64_t number = machine.objects.numberOf(buffer);
  setWordAt(frame, instr.result, number);
  return number || addObject(instr, frame, machine,
                             objectAround(buffer, instr.site), nullptr);
}

bool viewObject(const Instr &instr, Frame frame, Machine &machine) {
  uint64_t number = wordAt(frame, instr.a), offset = wordAt(frame, instr.b);
  Object *object = frame[instr.a] | frame[instr.b]
                       ? nullptr
                       : objectFor(machine, instr.site, number);
  if (!object) {
    // A memref of nothing is undefined only once it is used.
    Buffer *none = machine.allocate(instr.site, 0, instr.width);
    writeBuffer(frame, instr.result, none);
    return none;
  }
  bool fits = object->buffer && object->buffer->width == instr.width;
  if ((!fits && object->isPinned) ||
      (instr.k[0] ? offset : offset % storageBytes(instr.width)))
    return machine.exceed(instr.site, "memory-limit",
                          "one start and one element type for the memrefs "
                          "that are cast from one object");
  if (!fits && !regroup(instr.site, machine, *object, instr.width))
    return false;
  machine.objects.pin(number);
  writeBuffer(frame, instr.result, object->buffer);
  return true;
}

struct Freeze {
  template <unsigned L>
  static bool run(const Instr &instr, Frame frame, Machine &machine) {
    Poison poison = frame[instr.a];
    frame[instr.result] = L == 1 && isTag(poison) ? poison : 0;
    std::copy_n(frame + instr.a + 1, L * wordsOf(instr.width),
                frame + instr.result + 1);
    return L == 1 || machine.drop(poison);
  }
};

} // namespace

Handler handlers::allocateObject() { return step<makeObject>; }
Handler handlers::releaseObject() { return step<freeObject>; }
Handler handlers::unwindStack() { return step<unwindObjects>; }
Handler handlers::advanceWithin(bool isVarying) {
  return byLanes<AdvanceWithin>(isVarying);
}
Handler handlers::loadBits(bool hasLanes) {
  return hasLanes ? vectorStep<accessBitsOfLanes<false>>()
                  : step<accessBits<false>>;
}
Handler handlers::storeBits(bool hasLanes) {
  return hasLanes ? vectorStep<accessBitsOfLanes<true>>()
                  : step<accessBits<true>>;
}
Handler handlers::copyBytes() { return step<copyOctets>; }
Handler handlers::fillBytes() { return step<fillOctets>; }
Handler handlers::objectOfBuffer() { return step<exposeBuffer>; }
Handler handlers::bufferOfObject() { return step<viewObject>; }
Handler handlers::freeze(bool isVarying) { return byLanes<Freeze>(isVarying); }

} // namespace bittrue::interp
