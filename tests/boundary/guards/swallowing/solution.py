import contextlib

WIDTH, SWALLOW = 3, False


class Door:
    def __enter__(self):
        return WIDTH

    def __exit__(self, kind, error, traceback):
        return SWALLOW


@contextlib.contextmanager
def opened():
    with Door() as width:
        yield width


def check(width):
    if width > WIDTH:
        raise ValueError("too wide")
