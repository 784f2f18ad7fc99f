"""Kernels for the real Allo. Each function makes a schedule; those in SCHEDULES are recorded."""

# ruff: noqa: F821 - Allo declares a variable by its annotation alone.
import allo
import allo.dataflow as df
from allo.ir.types import Int, Stream, UFixed, UInt, float32, int8, int16


def sound():
    def scale(A: UInt(5)[4], k: int8) -> int16[4]:
        B: int16[4] = 0
        for i in range(4):
            B[i] = A[i] * k
        return B

    s = allo.customize(scale)
    s.split("i", 2)
    return s


def wide():
    def twice(A: Int(128)[2]) -> Int(128)[2]:
        B: Int(128)[2] = 0
        for i in range(2):
            B[i] = A[i] + A[i]
        return B

    return allo.customize(twice)


def bad_schedule():
    def accumulate(A: int8[2, 2], B: int8[2, 2]):
        for i, j in allo.grid(2, 2):
            B[i, j] += A[i, j]

    s = allo.customize(accumulate)
    s.buffer_at(s.B, axis="i")
    return s


def bad_hls():
    def shrink(A: float32[2]):
        for i in range(2):
            A[i] = A[i] * 0.00000001

    return allo.customize(shrink)


def aborts():
    def doubled(A: int8[2]) -> int8[2]:
        return A + A

    return allo.customize(doubled, enable_tensor=True)


def bad_lowering():
    def halve(A: UFixed(8, 2)[2]) -> UFixed(8, 2)[2]:
        B: UFixed(8, 2)[2] = 0
        for i in range(2):
            B[i] = A[i] >> 1
        return B

    return allo.customize(halve)


def bad_wrapper():
    def take(A: Int(6)[1]) -> int8:
        first: int8 = A[0]
        A[0] = 0
        return first

    return allo.customize(take)


def region():
    @df.region()
    def relay(A: int8[3], B: int8[3]):
        line: Stream[int8, 1]

        @df.kernel(mapping=[1], args=[A])
        def first(a: int8[3]):
            for i in range(3):
                line.put(a[2 - i])

        @df.kernel(mapping=[1], args=[B])
        def last(b: int8[3]):
            for i in range(3):
                b[i] = line.get() ^ 1

    return df.customize(relay)


def stateful():
    Stateful = allo.ir.types.Stateful  # Which older commits lack.

    def total(x: int8) -> int16:
        so_far: int16 @ Stateful = 0
        so_far = so_far + x
        return so_far

    return allo.customize(total)


def fifo():
    def stages(A: int8[3]) -> int8[3]:
        B: int8[3]
        for i in range(3):
            B[i] = A[i] ^ 5
        C: int8[3]
        for j in allo.grid(3, name="C"):
            C[j] = B[j] & 60
        return C

    s = allo.customize(stages)
    s.to(s.B, "C")
    return s


SCHEDULES = [sound, wide, bad_schedule, bad_hls, bad_lowering, bad_wrapper, region, stateful, fifo]
