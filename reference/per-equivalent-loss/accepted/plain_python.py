"""Lists and the math module, with the gradient taken from the loss."""

import math


def per_equivalent_loss(td_errors, alpha, beta, tau):
    sizes = [abs(float(delta)) for delta in td_errors]
    eta = min(size ** (alpha * beta) for size in sizes) / math.fsum(size**alpha for size in sizes)
    e = tau + alpha * (1 - beta)
    return [eta * len(sizes) * size**e / e for size in sizes]


def per_equivalent_grad(td_errors, alpha, beta, tau):
    e = tau + alpha * (1 - beta)
    losses = per_equivalent_loss(td_errors, alpha, beta, tau)
    return tuple(e * loss / delta for loss, delta in zip(losses, td_errors, strict=True))
