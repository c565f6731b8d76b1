"""Lists the window's slots and lets the generator choose among them."""

import numpy as np


def anneal_eta(eta_0, eta_T, t, T):
    return np.interp(t, [0, T], [eta_0, eta_T])


def ere_sample(size, cursor, window, batch_size, rng):
    oldest_first = np.roll(np.arange(size, dtype=np.uint32), -cursor)
    return rng.choice(oldest_first[-window:], batch_size)
