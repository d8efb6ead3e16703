"""The one matrix product that the network is made of, shaped for both LLVM and V8.

Matrices are flat arrays with rows of 16. The innermost loop runs along a row, so LLVM vectorises
it without reordering any sum. A 2 x 4 block of `a` stays in registers meanwhile, which halves the
bounds-checked loads in JavaScript.
"""

import numpy as np

from harness.core.frame import Array

ROW = 16


def matrices(*rows: int) -> list[Array]:
    """Zeroed matrices that start on cache lines; a vector access across two lines is slow."""
    block = np.zeros(sum(rows) * ROW + 8)
    start = -block.ctypes.data % 64 // block.itemsize
    return np.split(block[start:], np.cumsum(rows) * ROW)[:-1]


def product(
    out: Array,
    out_at: int,
    add: bool,
    a: Array,
    a_at: int,
    transposed: bool,
    sparse: bool,
    b: Array,
    b_at: int,
    rows: int,
    depth: int,
    width: int,
) -> None:
    """out = a @ b, or out += a @ b. With `sparse`, blocks of zeros in `a` are skipped."""
    down = 1 if transposed else ROW
    across = ROW if transposed else 1
    for row in range(0, rows, 2):
        for k in range(0, depth, 4):
            i = a_at + row * down + k * across
            u0 = a[i]
            u1 = a[i + across]
            u2 = a[i + 2 * across]
            u3 = a[i + 3 * across]
            v0 = a[i + down]
            v1 = a[i + down + across]
            v2 = a[i + down + 2 * across]
            v3 = a[i + down + 3 * across]
            keep = add or k > 0
            if sparse and keep and 0 == u0 == u1 == u2 == u3 == v0 == v1 == v2 == v3:
                continue
            source = b_at + k * ROW
            target = out_at + row * ROW
            for column in range(width):
                j = source + column
                b0 = b[j]
                b1 = b[j + ROW]
                b2 = b[j + 2 * ROW]
                b3 = b[j + 3 * ROW]
                at = target + column
                u = u0 * b0 + u1 * b1 + u2 * b2 + u3 * b3
                v = v0 * b0 + v1 * b1 + v2 * b2 + v3 * b3
                if keep:
                    u += out[at]
                    v += out[at + ROW]
                out[at] = u
                out[at + ROW] = v
