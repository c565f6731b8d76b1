"""Turns one uniform number at a time into a slot, counting forwards."""


def anneal_eta(eta_0, eta_T, t, T):
    if t >= T:
        return eta_T
    return ((T - t) * eta_0 + t * eta_T) / T


def ere_sample(size, cursor, window, batch_size, rng):
    slots = []
    for _ in range(batch_size):
        slot = cursor - window + int(rng.random() * window)
        slots.append(slot + size if slot < 0 else slot)
    return slots
