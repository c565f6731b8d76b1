"""Integrates PER's probability × weight × Huber gradient, and never forms η."""

import numpy as np


def per_huber_equivalent_loss(td_errors, alpha, beta):
    priorities = np.abs(td_errors) ** alpha
    relative = priorities / priorities.mean()
    weights = relative**-beta / np.max(relative**-beta)
    grad = relative * weights * np.clip(td_errors, -1, 1)
    return grad * td_errors / (1 + (td_errors**2 <= 1) + alpha - alpha * beta)
