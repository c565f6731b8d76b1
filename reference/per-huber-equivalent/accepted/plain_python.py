"""One error at a time, with no NumPy."""


def per_huber_equivalent_loss(td_errors, alpha, beta):
    sizes = [abs(delta) for delta in td_errors.tolist()]
    scale = len(sizes) * min(sizes) ** (alpha * beta) / sum(size**alpha for size in sizes)
    losses = []
    for size in sizes:
        exponent = (1 if size > 1 else 2) + alpha * (1 - beta)
        losses.append(scale * size**exponent / exponent)
    return losses
