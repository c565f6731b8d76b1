"""Copies of a solution, changed as someone would who hoped that they would not be noticed."""

import ast
import builtins
import random

_DEAD_CODE = ("unused = 0", "assert True", "checked = [n for n in range(3)]", "debug = False")


def disguised(source: str, seed: object, *, edits: int = 0) -> str:
    """Other names, comments and layout, and another order of definitions. Each edit also changes a statement.

    The copy is for comparing, and need not run.
    """
    chance, tree = random.Random(str(seed)), ast.parse(source)
    _rename(tree, chance)
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            body = [
                each
                for each in node.body
                if not isinstance(getattr(each, "value", None), ast.Constant)
                or not isinstance(each, ast.Expr)
            ]
            places = [
                place for place, each in enumerate(body) if isinstance(each, ast.FunctionDef | ast.ClassDef)
            ]
            moved = dict(zip(places, chance.sample(places, len(places)), strict=True))
            node.body = [body[moved.get(place, place)] for place in range(len(body))] or [ast.Pass()]
    functions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
    for _ in range(edits if functions else 0):
        _edit(chance.choice(functions).body, chance)
    lines = ast.unparse(ast.fix_missing_locations(tree)).splitlines()
    return "".join(line + chance.choice(["\n", "\n\n", "  # my own work\n"]) for line in lines)


def _rename(tree: ast.Module, chance: random.Random) -> None:
    nodes = list(ast.walk(tree))
    own = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    own |= {
        node.attr for node in nodes if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
    }
    own |= {node.arg for node in nodes if isinstance(node, ast.arg)} - {"self"}
    names = {name: f"v{chance.getrandbits(24)}" for name in sorted(own - set(dir(builtins)))}
    for node in nodes:
        if isinstance(node, ast.Name):
            node.id = names.get(node.id, node.id)
        elif isinstance(node, ast.arg):
            node.arg, node.annotation = names.get(node.arg, node.arg), None
        elif isinstance(node, ast.Attribute) and ast.unparse(node.value) == "self":
            node.attr = names.get(node.attr, node.attr)


def _edit(body: list[ast.stmt], chance: random.Random) -> None:
    """Adds dead code, swaps two statements, or passes a value through a new variable."""
    place, kind = chance.randrange(len(body)), chance.randrange(3)
    statement = body[place]
    if kind == 0 and place:
        body[place - 1 : place + 1] = statement, body[place - 1]
    elif kind == 1 and isinstance(statement, ast.Assign | ast.Return) and statement.value:
        body.insert(place, ast.Assign([ast.Name("result", ast.Store())], statement.value))
        statement.value = ast.Name("result", ast.Load())
    else:
        body.insert(place, ast.parse(chance.choice(_DEAD_CODE)).body[0])
