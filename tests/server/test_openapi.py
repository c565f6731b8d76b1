"""The OpenAPI document, from which the page's types are generated. test_fuzz.py checks today's answers."""

from grader.server.web.app import app_with_routes

FIRST_RELEASE = {
    "Report": "schema problem problem_version runtime verdict score max_score message hint mistake line "
    "column output tests",
    "TestResult": "id title status points max_points secret message detail",
    "Detail": "summary call got expected note frames",
    "Shown": "shape text marks",
    "Frame": "line function source",
}


def test_a_report_requires_just_the_fields_that_the_oldest_stored_ones_have():
    """A new field belongs in ADDED_LATER, so that the page has to cope with its absence."""
    schemas = app_with_routes().openapi()["components"]["schemas"]
    required = {name: set(schemas[name]["required"]) for name in FIRST_RELEASE}
    assert required == {name: set(fields.split()) for name, fields in FIRST_RELEASE.items()}
