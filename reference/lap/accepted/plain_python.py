"""One error at a time, with no NumPy."""

import math


def lap_priorities(td_errors, alpha, kappa=1.0):
    return [max(abs(delta) ** alpha, kappa**alpha) for delta in td_errors]


def huber_loss(td_errors, kappa=1.0):
    losses = []
    for delta in td_errors:
        if -kappa < delta < kappa:
            losses.append(0.5 * delta * delta)
        else:
            losses.append(kappa * abs(delta) - 0.5 * kappa * kappa)
    return losses


def huber_grad(td_errors, kappa=1.0):
    return tuple(math.copysign(min(abs(delta), kappa), delta) for delta in td_errors)
