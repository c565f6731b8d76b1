def apply(target, method, *arguments):
    getattr(target, method)(*arguments)


def double(*, array):
    array *= 2
    return array


def grow(table):
    table["rows"][0].append(1)
    table["rows"].append([9])


def move(source, target):
    target.append(source.pop())


def fail_halfway(items):
    items.append("half")
    raise ValueError("halfway")


def fill(items, tell):
    for n in range(2):
        items.append(n)
        tell()


class Recorder:
    def __init__(self, log):
        self.log = log

    def record(self, entry):
        self.log.append(entry)
