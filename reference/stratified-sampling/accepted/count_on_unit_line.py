"""Scales the line to length 1, and counts the boundaries that each point has passed."""

import numpy as np


def stratified_sample(priorities, uniforms):
    edges = np.linspace(0, 1, len(uniforms) + 1)
    points = edges[:-1] + uniforms * np.diff(edges)
    boundaries = np.cumsum(priorities / priorities.sum())
    return (boundaries <= points[:, None]).sum(axis=1, dtype=np.uint32)
