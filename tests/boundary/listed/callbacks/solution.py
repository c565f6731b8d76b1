import functools
import itertools


class Stop(Exception):
    pass


class Box:
    def __init__(self, value):
        self.value = value

    def visit(self, visitor):
        return visitor(self)

    def apply(self, *arguments):
        return self.value(*arguments)


def call(function, /, *arguments, **options):
    return function(*arguments, **options)


def same(value):
    return value


def identical(a, b):
    return a is b


def order(items, key=None):
    return sorted(items, key=key)


def fold(function, items, start):
    return functools.reduce(function, items, start)


def compose(f, g):
    return lambda x: f(g(x))


def rescue(function):
    try:
        return function()
    except (LookupError, Stop) as error:
        return type(error).__name__, error.args


def stop():
    raise Stop("now")


def counted(function):
    @functools.wraps(function)
    def wrapper(*arguments, **options):
        wrapper.calls += 1
        return function(*arguments, **options)

    wrapper.calls = 0
    return wrapper


def memoized(function):
    return functools.cache(function)


def take(items, n):
    return list(itertools.islice(items, n))


def use(account):
    account.deposit(5)
    account.owner = "Bo"
    return account.balance, hasattr(account, "absent"), getattr(account, "currency", None)


def measure(thing):
    return len(thing), thing[1], 2 in thing, list(thing), bool(thing), str(thing), thing + 1, 1 + thing


def distinct(things):
    return len(set(things))


def read_inside(manager):
    with manager as stream:
        return stream.read()


def notify(service):
    service.mail.send("hello", urgent=True)
    return service.status
