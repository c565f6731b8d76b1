"""The debugger's recorder, called in real Pyodide as the page calls it."""

import json
from collections import namedtuple
from textwrap import dedent

Step = namedtuple("Step", "kind line depth name script")
KINDS = ("line", "call", "resume", "return", "yield", "exception", "end")
RECORD = """async ([request, payload]) => {
    const events = [];
    const options = { ticks: true, problem: payload ? { payload, archives: [] } : undefined };
    const module = "grader.runtimes.browser.worker.debugger.job";
    await python.call(module, "record", request, (event) => events.push(event), options).catch((error) => {
        if (!events.some((event) => event.ending)) throw error;
    });
    return JSON.stringify(events);
}"""


class Recording:
    def __init__(self, python, code, snippet="", payload=None, **request):
        request = {
            "code": dedent(code),
            "snippet": dedent(snippet),
            "filename": "solution.py",
            "seek": False,
            "skip": 0,
            "window": [0, []],
            "watch_from": 0,
            **request,
        }
        text = python.page.evaluate(RECORD, [request, payload])
        events = json.loads(text)

        def joined(key):
            return [item for event in events for item in event.get(key, ())]

        functions = joined("functions")
        self.size = len(text)
        self.steps = [
            Step(KINDS[kind], line, depth, **functions[name]) for kind, line, depth, name in joined("steps")
        ]
        self.snapshots = {snapshot["step"]: snapshot for snapshot in joined("snapshots")}
        self.output = joined("output")
        self.printed = "".join(text for _, text in self.output)
        self.ending = events[-1]["ending"]

    def index(self, kind, line=None, nth=0):
        """Of a step in the file."""
        return [
            index
            for index, step in enumerate(self.steps)
            if step.kind == kind and line in (None, step.line) and not step.script
        ][nth]

    def variables(self, kind="return", line=None, nth=-1):
        snapshot = self.snapshots[self.index(kind, line, nth)]
        return dict(snapshot["locals"] + snapshot["globals"])


def parts(value, key="items"):
    return dict(filter(None, value[key]))


def texts(value):
    return [part and part[1].get("text") for part in value["items"]]


def changes(value):
    """By label, the old and the new text."""
    return {
        label: (part.get("was"), part.get("text"))
        for label, part in parts(value).items()
        if "changed" in part
    }
