def keep(wanted, items):
    return [item for item in items if wanted(item)]


def fold_right(combine, items, total):
    for item in reversed(items):
        total = combine(item, total)
    return total


def exists(wanted, items):
    return any(wanted(item) for item in items)


def pipeline(*steps):
    return lambda value: fold_right(lambda step, x: step(x), steps[::-1], value)
