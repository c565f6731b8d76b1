"""Builds a sum tree level by level, and sends all the masses down it together."""

import numpy as np


def stratified_sample(priorities, uniforms):
    leaves = 2 ** (len(priorities) - 1).bit_length()
    levels = [np.pad(priorities, (0, leaves - len(priorities)))]
    while len(levels[-1]) > 1:
        levels.append(levels[-1].reshape(-1, 2).sum(axis=1))

    k = len(uniforms)
    masses = levels.pop()[0] / k * (np.arange(k) + uniforms)
    nodes = np.zeros(k, dtype=int)
    for level in reversed(levels):
        left = level[2 * nodes]
        goes_right = masses >= left
        masses = masses - left * goes_right
        nodes = 2 * nodes + goes_right
    return nodes
