"""N cancels, leaving a ratio to the smallest probability. No NumPy."""


def is_weights(probs, N, beta):
    smallest = min(probs)
    return [(smallest / prob) ** beta for prob in probs]
