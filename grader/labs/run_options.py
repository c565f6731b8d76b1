"""Checks the values given for a lab's controls, from the page and the command line alike."""

from collections.abc import Mapping, Sequence
from typing import Any


class OptionError(ValueError):
    """The lab was asked for something that it does not offer."""


def allowed(control: Mapping[str, Any]) -> str:
    """The values that a control takes, in words."""
    if control["kind"] == "choice":
        return "one of " + ", ".join(control["choices"])
    noun = "a whole number" if control["kind"] == "integer" else "a number"
    return f"{noun} from {control['min']} to {control['max']}"


def check_value(control: Mapping[str, Any], given: object) -> int | float | str:
    """Turn a value, or its text, into the control's type."""
    refusal = OptionError(f"'{control['name']}' must be {allowed(control)}, not '{given}'")
    if control["kind"] == "choice":
        if given not in control["choices"]:
            raise refusal
        return str(given)
    try:
        number = float(str(given))
    except ValueError:
        raise refusal from None
    whole = control["kind"] == "integer"
    if not control["min"] <= number <= control["max"] or (whole and not number.is_integer()):
        raise refusal
    return int(number) if whole else number


def check_options(controls: Sequence[Mapping[str, Any]], given: Mapping[str, object]) -> dict[str, Any]:
    """Every control's value: the one given, or else its default."""
    names = [control["name"] for control in controls]
    for name in given:
        if name not in names:
            raise OptionError(f"This lab has no option '{name}'; it has {', '.join(names)}")
    return {c["name"]: check_value(c, given.get(c["name"], c["default"])) for c in controls}
