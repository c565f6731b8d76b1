"""Counts back from the end, one goal at a time, and raises its own kind of ValueError."""


class UnknownStrategy(ValueError):
    pass


def sample_goals(achieved, t, k, strategy, rng):
    rows = achieved.tolist()
    match strategy:
        case "final":
            return [rows[-1]] * k
        case "future":
            choices = len(rows) - 1 - t
        case "episode":
            choices = len(rows) - 1
        case _:
            raise UnknownStrategy(strategy)
    return [rows[-1 - int(rng.random() * choices)] for _ in range(k)]
