"""Writes the inputs of dense.mlir, and NumPy's float answers, to the current folder."""

import numpy as np

random = np.random.RandomState(1)
# Both are on the grids of their types, so that every error is the kernel's own.
x = np.round(random.uniform(-6, 6, 32) * 16) / 16
w = np.round(random.uniform(-0.9, 0.9, (8, 32)) * 128) / 128
np.save("x.npy", x)
np.save("W.npy", w)
np.save("y.npy", w @ x)
