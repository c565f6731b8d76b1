"""The outcomes as JUnit XML: a suite for each problem, and a case for each check."""

from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from grader.authoring.printable import printable
from grader.authoring.verify.findings import Outcome
from grader.authoring.verify.run import Result


def write_junit(path: Path, root: Path, results: list[Result], strict: bool) -> None:
    suites = Element("testsuites", name="grader verify")
    for result in results:
        suite = SubElement(suites, "testsuite", name=printable(result.name))
        suite.extend(_case(root, result.name, outcome, strict) for outcome in result.outcomes)
        _count(suite)
    _count(suites)
    indent(suites)
    ElementTree(suites).write(path, encoding="utf-8", xml_declaration=True)


def _case(root: Path, problem: str, outcome: Outcome, strict: bool) -> Element:
    name, seconds = printable(outcome.check.name), f"{outcome.seconds:.3f}"
    case = Element("testcase", classname=printable(problem), name=name, time=seconds)
    text = "\n\n".join(f"{finding.headline(root)}\n{finding.detail}".strip() for finding in outcome.findings)
    failing = [finding for finding in outcome.findings if finding.fails(strict)]
    if outcome.skipped:
        SubElement(case, "skipped")
    elif failing:
        kind = "error" if any(finding.severity in ("broken", "fault") for finding in failing) else "failure"
        SubElement(case, kind, message=printable(failing[0].headline(root))).text = printable(text)
    elif text:
        SubElement(case, "system-out").text = printable(text)
    return case


def _count(element: Element) -> None:
    tags = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
    for attribute, tag in tags.items():
        element.set(attribute, str(len(element.findall(f".//{tag}"))))
    element.set("time", f"{sum(float(case.attrib['time']) for case in element.iter('testcase')):.3f}")
