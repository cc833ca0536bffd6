"""Weight updates: Muon for the hidden matrices, and Adam for the rest.

It uses only operators, so the weights may be NumPy's arrays or PyTorch's tensors.
"""

import numpy as np

from bownership.arrays import Array

Weights = dict[str, Array]

_MOMENTUM, _SQUARE_MOMENTUM = 0.9, 0.99


class Optimiser:
    def __init__(self, weights: Weights, decay: float) -> None:
        self.weights = {name: 1 * values for name, values in weights.items()}
        self._decay = decay
        self._velocity = {name: 0 * values for name, values in weights.items()}
        self._squares = {name: 0 * values for name, values in weights.items()}
        self._steps = 0

    def step(self, gradients: Weights, rate: float) -> None:
        self._steps += 1
        for name, values in self.weights.items():
            gradient, velocity, squares = gradients[name], self._velocity[name], self._squares[name]
            velocity += (1 - _MOMENTUM) * (gradient - velocity)
            if values.ndim == 2 and min(values.shape) > 8:
                ahead = velocity + (1 - _MOMENTUM) * (gradient - velocity)
                update = _orthogonalise(ahead) * (0.2 * max(values.shape) ** 0.5)
            else:
                squares += (1 - _SQUARE_MOMENTUM) * (gradient * gradient - squares)
                update = velocity / ((squares / (1 - _SQUARE_MOMENTUM**self._steps)) ** 0.5 + 1e-8)
            values -= rate * (update + self._decay * values)


def _orthogonalise(matrix: Array) -> Array:
    """Bring every singular value close to 1, by Newton-Schulz steps."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalise(matrix.T).T
    matrix = matrix / ((matrix * matrix).sum() ** 0.5 + 1e-12)
    for _ in range(4):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (-4.775 * gram + 2.0315 * (gram @ gram)) @ matrix
    return matrix


def initial_weights(shapes: dict[str, tuple[int, ...]], rng: np.random.Generator) -> Weights:
    def draw(name: str, shape: tuple[int, ...]) -> Array:
        gain = {"bias": 0.0, "out": 0.3, "output": 0.1}.get(name.rpartition(".")[2], 0.8)
        return rng.normal(0, gain / np.sqrt(shape[0]), shape).astype(np.float32)

    return {name: draw(name, shape) for name, shape in shapes.items()}
