"""Maximum spanning trees of complete graphs."""

import numpy as np

from bnlab.common.kernels import kernel


def maximum_spanning_forest(weights: np.ndarray, root: int = 0) -> np.ndarray:
    """Return each node's parent in the heaviest tree that hangs from `root`; a root's is -1.

    `weights` is symmetric, of shape (n, n). A weight of -inf forbids the pair, so the result may
    be a forest, whose other trees hang from their first nodes. Ties go to the earlier node.
    """
    bits = np.ascontiguousarray(weights, dtype=np.float64).view(np.int64)
    parents = np.empty(len(weights), np.int32)
    grow_tree(bits, np.float64(-np.inf).view(np.int64), root, parents)
    return parents.astype(np.intp)


@kernel
def grow_tree(
    bits: np.ndarray, forbidden: np.signedinteger, root: int, parents: np.ndarray
) -> None:
    """Prim's algorithm, filling `parents`, on float weights viewed as integers of their width.

    Numba vectorises the maximum of integers, and not that of floats. `forbidden` is -inf's bits.
    """
    integer, n_nodes = bits.dtype.type, len(bits)
    in_tree, magnitude = integer(np.iinfo(bits.dtype).min), integer(np.iinfo(bits.dtype).max)
    best = np.full(n_nodes, forbidden ^ magnitude, bits.dtype)
    parents[:] = -1
    newest = np.int32(root)
    for _ in range(n_nodes - 1):
        best[newest] = heaviest = in_tree
        for node in range(n_nodes):
            weight, known, parent = bits[newest, node], best[node], parents[node]
            # Negative floats sort backwards as integers.
            weight = integer(weight ^ magnitude) if weight < 0 else weight
            better = (weight > known) & (known != in_tree)
            best[node] = known = weight if better else known
            parents[node] = newest if better else parent
            heaviest = max(heaviest, known)
        newest = np.int32(n_nodes)
        for node in range(n_nodes):
            newest = min(newest, np.int32(node if best[node] == heaviest else n_nodes))
