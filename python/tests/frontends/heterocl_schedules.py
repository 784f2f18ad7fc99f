"""Kernels for the real HeteroCL. Each function in SCHEDULES makes a schedule."""

import heterocl as hcl


def sound():
    def pairs(A):
        return hcl.compute((4,), lambda x: A[x] - A[x + 1], "B", dtype=hcl.Int(12))

    hcl.init()
    s = hcl.create_schedule([hcl.placeholder((5,), "A", dtype=hcl.Int(7))], pairs)
    s[pairs.B].split(pairs.B.axis[0], 2)
    return s


def bad_wrapper():
    def copy(A):
        return hcl.compute((2,), lambda x: A[x], "B", dtype=hcl.Int(63))

    hcl.init()
    return hcl.create_schedule([hcl.placeholder((2,), "A", dtype=hcl.Int(63))], copy)


SCHEDULES = [sound, bad_wrapper]
