"""Writes a problem whose tests run beside the submission."""

from tests.support.problems import write_problem


def shared(root, hidden, reference, module="shop", more="", **options):
    rules = f'[submission]\nmodule = "{module}"\n{more}\n[tests]\nisolated = false\n'
    return write_problem(root, hidden, reference, rules=rules, imports="", **options)
