"""A small neural network with its gradients, and the Adam optimizer."""

import sys
from itertools import pairwise

import numpy as np


class Network:
    """Dense layers with ReLU between them. `weights` is one flat array, of which each layer is a view."""

    def __init__(self, sizes: list[int], rng: np.random.Generator) -> None:
        self.weights = np.zeros(
            sum((inputs + 1) * outputs for inputs, outputs in pairwise(sizes)), np.float32
        )
        self._gradient = np.zeros_like(self.weights)
        self._layers = _layers(self.weights, sizes)
        self._layer_gradients = _layers(self._gradient, sizes)
        self._inputs: list[np.ndarray] = []
        for matrix, bias in self._layers:
            bound = len(matrix) ** -0.5
            matrix[:] = rng.uniform(-bound, bound, matrix.shape)
            bias[:] = rng.uniform(-bound, bound, bias.shape)

    def __call__(self, batch: np.ndarray) -> np.ndarray:
        """The outputs for each row. The gradients below are those of the latest call."""
        values = batch.astype(np.float32)
        self._inputs = []
        for matrix, bias in self._layers:
            if self._inputs:
                _relu(values)
            self._inputs.append(values)
            values = _product(values, matrix)
            values += bias
        return values.astype(np.float64)

    def weight_gradient(self, by_outputs: np.ndarray) -> np.ndarray:
        """Turn a loss's gradient by the outputs into its gradient by `weights`."""
        gradient = by_outputs.astype(np.float32)
        for depth in reversed(range(len(self._layers))):
            by_matrix, by_bias = self._layer_gradients[depth]
            by_matrix[:] = _product(self._inputs[depth].T, gradient)
            by_bias[:] = gradient.sum(axis=0)
            if depth:
                gradient = self._back(gradient, depth)
        return self._gradient

    def input_gradient(self, by_outputs: np.ndarray) -> np.ndarray:
        """Turn a loss's gradient by the outputs into its gradient by the inputs."""
        gradient = by_outputs.astype(np.float32)
        for depth in reversed(range(len(self._layers))):
            gradient = self._back(gradient, depth)
        return gradient

    def _back(self, gradient: np.ndarray, depth: int) -> np.ndarray:
        matrix, _ = self._layers[depth]
        gradient = _product(gradient, matrix.T)
        if depth:
            gradient *= self._inputs[depth] > 0
        return gradient


def _product(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    if sys.platform == "emscripten":
        # The browser's NumPy has no BLAS. Its quickest product sums along rows that lie together in memory.
        return np.asarray(np.einsum("ik,jk->ij", np.ascontiguousarray(left), np.ascontiguousarray(right.T)))
    return np.asarray(left.dot(right))


def _relu(values: np.ndarray) -> None:
    """In place. A float's bits, read as an integer, have its sign, and integers compare much faster."""
    bits = values.view(np.int32)
    np.maximum(bits, 0, out=bits)


def _layers(flat: np.ndarray, sizes: list[int]) -> list[tuple[np.ndarray, np.ndarray]]:
    layers = []
    for inputs, outputs in pairwise(sizes):
        matrix, bias, flat = np.split(flat, [inputs * outputs, (inputs + 1) * outputs])
        layers.append((matrix.reshape(inputs, outputs), bias))
    return layers


class Adam:
    """Changes `weights` in place (Kingma and Ba 2015, with their β₁, β₂ and ε)."""

    def __init__(self, weights: np.ndarray, rate: float) -> None:
        self._weights, self._rate = weights, rate
        self._mean, self._square = np.zeros_like(weights), np.zeros_like(weights)
        self._steps = 0

    def step(self, gradient: np.ndarray) -> None:
        # An idle weight's averages would decay into subnormal numbers, which processors handle slowly.
        gradient = gradient + 1e-15
        self._steps += 1
        self._mean += 0.1 * (gradient - self._mean)
        self._square += 0.001 * (gradient * gradient - self._square)
        spread = np.sqrt(self._square / (1 - 0.999**self._steps)) + 1e-8
        self._weights -= self._rate / (1 - 0.9**self._steps) * self._mean / spread
