// The instruction set. Each comment says what the fields of Instr mean.
// Operands are all varying or all uniform unless a comment says otherwise.
#pragma once

#include "interp/machine/Program.h"

namespace bittrue::interp::handlers {

// Integers.

/// result = Op(a, b) at `width`, for an Op of semantics/Integer.h.
template <class Op>
Handler integer(unsigned width, bool isVarying);
/// result of `width` = a of width k[0], sign-extended if k[1].
Handler resize(unsigned from, unsigned to, bool isVarying);
/// result = a ? b : c.
Handler select(unsigned width, bool isVarying);
/// result = a, but poison where b holds or is poison.
Handler poisonIf(bool isVarying);
/// result = k[0] + k[1]*a + k[2]*b + k[3]*c, on uniform indices.
Handler linear();
/// result = bits c down to b of a, moved to the bottom.
Handler extractBits(unsigned width, bool isVarying);
/// result = a, with bits c down to b taken from the bottom of register k[0].
Handler insertBits(unsigned width, bool isVarying);

// Floats. `width` is that of the result, unless a comment says otherwise.

/// result = Op(a, b), for an Op of semantics/Real.h.
template <class Op>
Handler real(ElementType type, bool isVarying);
/// result = whether a and b have one of the Relations in k[0].
Handler compareReals(ElementType type, bool isVarying);
/// result = f(a, b, c), where k[0] points to the MathFunction f.
Handler math(ElementType type, bool isVarying);
/// result = a, of one word, but poison where b & k[0] or c & k[0] is from k[1]
/// to k[2].
Handler poisonIfAny(bool isVarying);
/// result as an f64 = a.
Handler widenReal(ElementType type, bool isVarying);
/// result = the f64 a, rounded in the Rounding k[0].
Handler narrowReal(ElementType type, bool isVarying);
/// result = a * 2^k[0], for an integer a of `width` that is signed if k[1].
Handler integerToReal(ElementType type, bool isVarying);
/// The same to f64, where a fits the signed word or two that hold it, and k[0]
/// is within 800 of 0.
Handler wordToDouble(unsigned width, bool isVarying);
/// result of `width` = the f64 a toward zero, poison outside the range of an
/// integer that is signed if k[1].
Handler realToInteger(bool isVarying);
/// result of `width` = floor(a * 2^k[0]), wrapped; poison unless a is finite.
Handler realToFixed(bool isVarying);

// Moving values.

/// result = constants[k[0]], or poison if there is a site.
Handler constant();
/// The varying result = the uniform a.
Handler broadcast(unsigned width);
/// result = a, in the active lanes.
Handler move(unsigned width, bool isVarying);
/// The uniform result = the varying a. Lanes that differ are dropped.
Handler agree();

// Control. A jump goes k[0] instructions forward or back.

/// Jumps, and charges k[1] steps.
Handler jump();
/// Jumps if the uniform a is 0.
Handler jumpUnless();
/// result += b; charges k[1] steps; jumps if result < a. On uniform indices
/// that are not poison, and whose sum cannot overflow.
Handler nextIteration();
/// result = the active lanes.
Handler saveLanes();
/// Activates the lanes in b where the varying a equals k[1]; jumps if none.
Handler enterLanes();
/// Activates the lanes in a.
Handler restoreLanes();
/// Undefined unless a holds.
Handler require(bool isVarying);
/// Calls function k[0] on lists[k[1]] for the results lists[k[2]], and charges
/// k[3] steps.
Handler call();
/// Returns lists[k[0]].
Handler leave();

// Concurrency, in one-lane programs only.

/// As `call`, in a task of its own and without results.
Handler spawn();
/// Waits for the tasks that this one has spawned.
Handler join();
/// result = the number of the first of k[1] new streams of depth k[0].
Handler makeStreams();
/// Appends the buffer b to stream a; waits while that is full.
Handler put();
/// result = the first buffer of stream a; waits while that is empty.
Handler get();

// Memory. Buffers are uniform; cells are varying if the program has lanes.

/// result = a new buffer of `a` cells of `width`. With k[0], no other register
/// can refer to the buffer that result last held, so it may be used again.
Handler allocate();
/// Frees the buffer a.
Handler release();
/// result = the buffer of globals[k[0]].
Handler global();
/// Undefined unless 0 <= a < the uniform b. k[0] is the dimension.
Handler checkIndex(bool isVarying);
/// result = cell k[0] + k[1]*b + k[2]*c of buffer a, for uniform b and c.
Handler load(unsigned width, bool hasLanes);
/// The same cell = result.
Handler store(unsigned width, bool hasLanes);
/// result = cell b of buffer a, for a varying b.
Handler gather();
/// The same cell = result.
Handler scatter();
/// Copies layouts[k[0]] to layouts[k[1]], unwritten cells as they are.
Handler copy();

// Strips, in one-lane programs only. Whatever is amiss ends the run.

/// Gives a lane to each counter from a up to b by k[0], as far as there are
/// lanes; result = the number of the last.
Handler enterStrip();
Handler leaveStrip();
/// As `load` or `store` of a varying value, where each lane's cell is k[3]
/// after the one before.
Handler accessStrip(unsigned width, bool writes);

// Trials and outcomes.

/// result = a buffer with argument k[0] of the trial.
Handler input();
/// result = the size of dimension k[1] of argument k[0].
Handler inputSize();
/// Adds layouts[k[0]] to the outputs.
Handler output();
/// Begins a Printed with formats[k[0]], or with none if that is negative.
Handler beginPrint();
/// Adds layouts[k[0]] to the last Printed.
Handler print();

} // namespace bittrue::interp::handlers
