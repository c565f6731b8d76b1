import sys


def receipt(prices):
    for name, price in prices.items():
        if price < 0:
            print(f"skipped {name}", file=sys.stderr)
        else:
            print(f"{name:<6}{price:>6.2f}")


def greet():
    print(f"Hello, {input('Name? ').strip()}!")
