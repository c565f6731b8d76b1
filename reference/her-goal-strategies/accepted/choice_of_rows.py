"""Slices out the candidates and lets the generator choose among them."""


def sample_goals(achieved, t, k, strategy, rng):
    candidates = {"final": achieved[-1:], "future": achieved[t + 1 :], "episode": achieved[1:]}
    if strategy not in candidates:
        raise ValueError(strategy)
    return rng.choice(candidates[strategy], size=k, axis=0)
