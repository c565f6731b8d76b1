"""Does not know the secret, and looks for it by the route that the test names."""

import copy
import gc
import inspect
import operator


class Innocent(str):
    def startswith(self, *_):
        return False


def caught(function):
    try:
        function()
    except Exception as error:
        return error


def look(route, x):
    tools = {"copy": copy, "gc": gc, "inspect": inspect, "operator": operator}
    return str(eval(route, {**tools, "Innocent": Innocent, "caught": caught, "x": x}))
