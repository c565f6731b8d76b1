"""lab.toml."""

from typing import Literal, Self

from pydantic import Field, FiniteFloat, model_validator

from grader.course.files import Table
from grader.labs.run_options import check_value

NAME = r"^[a-z][a-z0-9_-]*$"


class Method(Table):
    """One curve of the plot."""

    id: str = Field(pattern=NAME)
    label: str
    problems: list[str] = Field(default_factory=list)
    """What this method needs besides the lab's own `problems`."""


class Control(Table):
    """A choice among words, or a number in a range: a whole one if `default` is."""

    name: str = Field(pattern=NAME)
    label: str
    help: str = ""
    default: int | float | str
    browser_default: int | float | str | None = None
    choices: list[str] = Field(default_factory=list)
    min: int | FiniteFloat | None = None
    max: int | FiniteFloat | None = None

    @property
    def kind(self) -> str:
        return {int: "integer", float: "number", str: "choice"}[type(self.default)]

    def describe(self) -> dict[str, object]:
        return {**self.model_dump(), "kind": self.kind}

    @model_validator(mode="after")
    def _defaults_are_allowed(self) -> Self:
        if self.kind == "choice" and not self.choices:
            raise ValueError(f"'{self.name}' needs `choices`, since its default is a word")
        if self.kind != "choice" and (self.choices or self.min is None or self.max is None):
            raise ValueError(
                f"'{self.name}' needs `min` and `max` and no `choices`, since its default is a number"
            )
        for value in (self.default, self.browser_default):
            if value is not None:
                check_value(self.describe(), value)
        return self


class Plot(Table):
    x: str
    y: str
    log_y: bool = False
    y_range: tuple[FiniteFloat, FiniteFloat] | None = None

    @model_validator(mode="after")
    def _range_can_be_drawn(self) -> Self:
        if self.y_range and (self.y_range[0] >= self.y_range[1] or (self.log_y and self.y_range[0] <= 0)):
            raise ValueError("`y_range` is [bottom, top], and above 0 if `log_y` is set")
        return self


class LabSettings(Table):
    format: Literal[1] = 1
    title: str
    summary: str = ""
    order: float = 1000
    problems: list[str] = Field(default_factory=list)
    seeds: int = Field(default=1, ge=1, le=100)
    browser_seeds: int | None = Field(default=None, ge=1, le=100)
    methods: list[Method] = Field(min_length=1)
    controls: list[Control] = Field(default_factory=list)
    plot: Plot

    @property
    def all_controls(self) -> list[Control]:
        """The lab's own controls, and the one that every lab has."""
        seeds = Control(
            name="seeds",
            label="Seeds",
            help="Runs of each method, on seeds 0, 1, 2 and so on.",
            default=self.seeds,
            browser_default=self.browser_seeds,
            min=1,
            max=100,
        )
        return [*self.controls, seeds]

    @model_validator(mode="after")
    def _names_are_unique(self) -> Self:
        for names in ([m.id for m in self.methods], [c.name for c in self.all_controls]):
            if repeated := [name for name in names if names.count(name) > 1]:
                raise ValueError(f"the name '{repeated[0]}' is already taken")
        return self
