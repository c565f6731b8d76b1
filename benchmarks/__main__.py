"""`python -m benchmarks [NAME...]` prints a Markdown table of the figures and their targets."""

import argparse
import importlib
import os
import platform
import sys

NAMES = (
    "latency",
    "browser",
    "deadline",
    "cluster",
    "classroom",
    "diagnosis",
    "find_line",
    "groups",
    "similarity",
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(NAMES)}; all by default")
    names = parser.parse_args().names or NAMES
    if unknown := set(names) - set(NAMES):
        parser.error(f"there is no benchmark named {min(unknown)}")
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}\n")
    print("| Measure | Figure | Target | Met |\n|---|---|---|---|")
    for name in names:
        print(f"Measuring {name}…", file=sys.stderr)
        for row in importlib.import_module(f"benchmarks.{name}").measure():
            met = {True: "yes", False: "**no**", None: ""}[row.met]
            print(f"| {row.measure} | {row.figure} | {row.target} | {met} |", flush=True)


if __name__ == "__main__":
    main()
