"""Weight updates: Muon for the hidden matrices, and Adam for the rest."""

import numpy as np

from bownership.arrays import Array

Weights = dict[str, Array]

_MOMENTUM, _SQUARE_MOMENTUM = 0.9, 0.99


class Optimiser:
    def __init__(self, weights: Weights, decay: float) -> None:
        self.weights = {name: values.copy() for name, values in weights.items()}
        self._decay = decay
        self._velocity = {name: np.zeros_like(values) for name, values in weights.items()}
        self._squares = {name: np.zeros_like(values) for name, values in weights.items()}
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
                update = velocity / (np.sqrt(squares / (1 - _SQUARE_MOMENTUM**self._steps)) + 1e-8)
            values -= rate * (update + self._decay * values)


def _orthogonalise(matrix: Array) -> Array:
    """Bring every singular value close to 1, by Newton-Schulz steps."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalise(matrix.T).T
    matrix = matrix / (np.linalg.norm(matrix) + 1e-12)
    for _ in range(4):
        gram = matrix @ matrix.T
        matrix = 3.4445 * matrix + (-4.775 * gram + 2.0315 * (gram @ gram)) @ matrix
    return np.asarray(matrix)
