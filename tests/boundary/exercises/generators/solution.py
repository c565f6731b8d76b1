import itertools


def primes():
    for n in itertools.count(2):
        if all(n % d for d in range(2, n)):
            yield n


def batches(items, size):
    items = iter(items)
    while batch := tuple(itertools.islice(items, size)):
        yield batch


def running_mean():
    values = [(yield)]
    while True:
        values.append((yield sum(values) / len(values)))
