// The instructions that reach memory through pointers. Comments are as in
// Handlers.h. interp/compile/Pointer.h emits them.
//
// A pointer is two registers of 64 bits: the number of an Object, and an offset
// in bytes. An access is undefined if either has poison, if the object is none
// or has ended, if it reaches outside the object, or if it writes a constant.
// Bytes are little-endian. Each is poison, or has bits that are each known or
// unknown. Those of a new object are unwritten, and so unknown.
//
// Operands are uniform, but for offsets, indices and values where a handler is
// chosen by lanes. Lanes follow only accesses of whole cells, and are dropped
// at any other.
#pragma once

#include "interp/machine/Program.h"

namespace bittrue::interp::handlers {

/// result = the number of a new object of a bytes, on the stack if k[0].
/// Numbers rise.
Handler allocateObject();
/// Frees the object of the pointer (a, b), which must be null or the start of
/// one on the heap.
Handler releaseObject();
/// Ends the objects on the stack whose numbers are a or above.
Handler unwindStack();

/// result = b + c * k[0], an offset in object a. Unless that adds nothing, it
/// is poison if b or the exact sum lies outside the object and is not its end,
/// or if k[1] and c is negative. An object that has ended has 2^31 bytes here.
Handler advanceWithin(bool isVarying);

/// result = the `width` bits at (a, b). The offset must be a multiple of k[0].
/// A byte of poison spoils the whole.
Handler loadBits(bool hasLanes);
/// The same bits = result. The rest of their last byte becomes unknown.
Handler storeBits(bool hasLanes);
/// Copies c bytes as they are, from the pointer in the registers k[0] and k[1]
/// to (a, b). Unless k[2], the two must be the same bytes or have none in
/// common. With a c of 0, no pointer is looked at.
Handler copyBytes();
/// Sets c bytes from (a, b) on to the register k[0]. With a Lifetime in k[1] it
/// makes them unwritten. With a c of 0, no pointer is looked at.
enum Lifetime { Begins = 1, Ends };
Handler fillBytes();

/// result = the number of the object whose bytes are the cells of buffer a.
/// A cell keeps only the bits of its width.
Handler objectOfBuffer();
/// result = a buffer whose cells of `width` are the bytes of object a. With
/// k[0], the offset b must be 0, and else at the start of a cell. A run that
/// breaks this, or asks for a second width, is past a limit.
Handler bufferOfObject();

/// result = a, with the bits that it happens to hold in the place of poison.
/// The program may count on no particular ones.
Handler freeze(bool isVarying);

} // namespace bittrue::interp::handlers
