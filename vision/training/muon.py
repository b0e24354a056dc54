"""The Muon optimiser. PyTorch's own takes no convolutions, and insists on bfloat16, which most CPUs emulate."""

from collections.abc import Iterable

import torch
from torch import Tensor


class Muon(torch.optim.Optimizer):
    def __init__(self, weights: Iterable[Tensor], lr: float, weight_decay: float) -> None:
        super().__init__(weights, {"lr": lr, "weight_decay": weight_decay})

    def step(self) -> None:
        for group in self.param_groups:
            for weight in group["params"]:
                momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight.data))
                momentum.lerp_(weight.grad, 0.05)
                direction = _orthogonalised(weight.grad.lerp(momentum, 0.95).reshape(len(weight), -1))
                weight.data.mul_(1 - group["lr"] * group["weight_decay"])
                weight.data.sub_(direction.view(weight.shape), alpha=group["lr"])


def _orthogonalised(matrix: Tensor) -> Tensor:
    """Newton-Schulz steps that push every singular value towards one."""
    matrix = matrix / (matrix.norm() + 1e-9)
    for _ in range(4):
        gram = matrix @ matrix.T
        matrix = torch.addmm(matrix, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), matrix, beta=3.4445)
    return matrix
