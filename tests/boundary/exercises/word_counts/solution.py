import re
from collections import Counter, defaultdict
from typing import NamedTuple


class Summary(NamedTuple):
    word: str
    share: float


def count(text):
    return Counter(re.findall(r"[a-z]+", text.lower()))


def by_length(text):
    groups = defaultdict(set)
    for word in count(text):
        groups[len(word)].add(word)
    return groups


def summary(text):
    counts = count(text)
    [(word, times)] = counts.most_common(1)
    return Summary(word, times / counts.total())
