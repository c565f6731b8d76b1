"""Lists and an exact sum, with no NumPy."""

import math


def per_probabilities(priorities, alpha):
    powers = [math.pow(priority, alpha) for priority in priorities]
    total = math.fsum(powers)
    return [power / total for power in powers]
