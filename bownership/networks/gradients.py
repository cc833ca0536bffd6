"""Steps for which autograd's own gradients are several times slower, or missing."""

from typing import Any

import numpy as np
from autograd.extend import defvjp, primitive

relu: Any = primitive(lambda values: np.maximum(values, 0))
defvjp(relu, lambda result, values: lambda gradient: gradient * (values > 0))

# A sparse matrix times dense values.
sparse_dot: Any = primitive(lambda matrix, values: matrix @ values)
defvjp(sparse_dot, None, lambda result, matrix, values: lambda gradient: matrix.T @ gradient)

# Rows 0 and 1 change places, as do 2 and 3, and so on.
swap_pairs: Any = primitive(lambda values: values[np.arange(len(values)) ^ 1])
defvjp(swap_pairs, lambda result, values: swap_pairs)
