"""The OpenAPI document. The page's types are generated from it, so it must describe answers exactly."""

from dataclasses import is_dataclass
from typing import Any

from fastapi import FastAPI

from grader.judge import report

ADDED_LATER = {"Detail": {"script", "stdin"}, "Report": {"notices", "suspect_lines", "cells"}}
"""Fields that older stored reports lack. A report is sent as it was stored, so these are optional."""


class DescribedApp(FastAPI):
    def openapi(self) -> dict[str, Any]:
        document = super().openapi()
        _tighten_report(document["components"]["schemas"])
        return document


def _tighten_report(schemas: dict[str, Any]) -> None:
    """Says what Pydantic cannot tell from the Report's dataclasses."""
    for name, schema in schemas.items():
        if is_dataclass(getattr(report, name, None)):
            # A field with a default is written like any other.
            optional = ADDED_LATER.get(name, set())
            schema["required"] = [field for field in schema["properties"] if field not in optional]
    held = (
        "Present while results are held. The secret tests are left out, and `verdict` is that of the others."
    )
    schemas["Report"]["properties"]["held"] = {"type": "boolean", "description": held}
    advice = "An instructor's advice to those who fail in this way, if there is any."
    schemas["Report"]["properties"]["advice"] = {"type": "string", "description": advice}
    schemas["Shown"]["properties"]["marks"]["items"] |= {"minItems": 2, "maxItems": 2}
