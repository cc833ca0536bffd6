"""The loss and the loop that train both edge networks, in PyTorch."""

from collections.abc import Callable
from typing import Any

from bownership.detectors.contours import EDGE, KNOWN, TOWARD
from bownership.detectors.layers import TorchLayers
from bownership.networks.optimiser import Optimiser, Weights
from bownership.workers import Progress


def minimise(
    loss: Callable[[TorchLayers, int], Any],
    start: Weights,
    device: Any,
    steps: int,
    rate: float,
    decay: float,
    seed: int,
    progress: Progress,
) -> Weights:
    """The result is rounded to half precision, as its file will hold it."""
    import torch

    optimiser = Optimiser(
        {name: torch.tensor(v, device=device) for name, v in start.items()}, decay
    )
    weights: dict[str, Any] = optimiser.weights
    torch.manual_seed(seed)
    for step in range(steps):
        progress("Training", step, steps)
        leaves = {name: values.detach().requires_grad_() for name, values in weights.items()}
        gradients = torch.autograd.grad(loss(TorchLayers(leaves), step), list(leaves.values()))
        share = min((step + 1) / 30, 1, (1 - step / steps) / 0.7)
        optimiser.step(dict(zip(leaves, gradients, strict=True)), rate * share)
    return {name: values.half().float().cpu().numpy() for name, values in weights.items()}


def contour_loss(scores: Any, targets: Any, edge_weight: float) -> Any:
    """Cross-entropy for both kinds of edge, and a von Mises likelihood for the direction."""
    import torch
    from torch.nn.functional import softplus

    lines, wanted = scores[:, : TOWARD.start], targets[:, : TOWARD.start]
    known = torch.stack([targets[:, KNOWN], torch.ones_like(targets[:, KNOWN])], 1)
    weight = 1 + (edge_weight - 1) * wanted
    loss = (known * (weight * softplus(lines) - edge_weight * wanted * lines)).mean()
    toward = scores[:, TOWARD]
    sureness = (toward.square().sum(1) + 1e-6).sqrt()
    log_normaliser = torch.special.i0e(sureness).log() + sureness
    owner = targets[:, EDGE] * log_normaliser - (toward * targets[:, TOWARD]).sum(1)
    return loss + owner.mean()
