"""Other implementations of the matrix product. Each returns a call, and the array that it fills."""

import numpy as np

from timing import Array, Call, aligned


def openblas(a: Array, b: Array) -> tuple[Call, Array]:
    """The BLAS that numpy's wheels ship."""
    c = aligned(np.zeros((a.shape[0], b.shape[1]), a.dtype))
    return lambda: np.matmul(a, b, out=c), c


def tvm_schedule(a: Array, b: Array) -> tuple[Call, Array]:
    """The TVM tutorial's schedule, compiled for this CPU.

    The schedule needs whole 32x32x4 tiles. Other sizes are padded with zeros,
    outside the timed call, which costs TVM less than guarding its loops would.
    """
    import tvm
    from tvm import te

    rows, columns = a.shape[0], b.shape[1]
    a = np.pad(a, ((0, -rows % 32), (0, -a.shape[1] % 4)))
    b = np.pad(b, ((0, -b.shape[0] % 4), (0, -columns % 32)))
    (m, p), n, dtype = a.shape, b.shape[1], a.dtype.name

    A = te.placeholder((m, p), dtype, name="A")
    B = te.placeholder((p, n), dtype, name="B")
    r = te.reduce_axis((0, p), name="k")
    pB = te.compute((n // 32, p, 32), lambda bj, k, j: B[k, bj * 32 + j], name="pB")
    C = te.compute((m, n), lambda i, j: te.sum(A[i, r] * pB[j // 32, r, j % 32], axis=r), name="C")

    s = tvm.s_tir.Schedule(te.create_prim_func([A, B, C]))
    product = s.get_sblock("C")
    i, j, k = s.get_loops(product)
    bi, i = s.split(i, [None, 32])
    bj, j = s.split(j, [None, 32])
    bk, k = s.split(k, [None, 4])
    s.reorder(bi, bj, bk, i, k, j)
    write_back = s.cache_write(product, 0, "global")
    s.reverse_compute_at(write_back, bj)
    s.vectorize(s.get_loops(write_back)[-1])
    s.vectorize(j)
    s.unroll(k)
    s.parallel(bi)
    s.decompose_reduction(product, bk)
    panel, _, lane = s.get_loops(s.get_sblock("pB"))
    s.vectorize(lane)
    s.parallel(panel)

    cpu = tvm.target.codegen.llvm_get_system_cpu()
    module = tvm.tirx.build(s.mod, target=tvm.target.Target({"kind": "llvm", "mcpu": cpu}))
    c = aligned(np.zeros((m, n), dtype))
    tensors = [tvm.runtime.from_dlpack(x) for x in (aligned(a), aligned(b), c)]
    return lambda: module(*tensors), c[:rows, :columns]
