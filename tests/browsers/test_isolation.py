"""Code in a problem page's worker reaches nothing of the visitor's. Probes aim at the test's own host."""

from urllib.parse import quote

import pytest
from selenium.webdriver import Keys

from tests.support.server import eventually
from tests.support.webdriver_workspace import BOOT_IS_SAVED, Workspace

pytestmark = pytest.mark.slow

MARKER = "marker-81d2"
FILL_STORAGE = """async (marker) => {
    await (await caches.open(marker)).put(`/${marker}`, new Response(marker));
    await new Promise((resolve) => (indexedDB.open(marker).onsuccess = resolve));
}"""
# Each resolves to whether it found the marker.
STORAGE = {
    "indexedDB": "(await indexedDB.databases()).some(({ name }) => name === marker)",
    "caches": "(await caches.keys()).includes(marker)",
}
# Each ends when its attempt is over. Only the host knows whether it got through.
CONNECTIONS = {
    "fetch": "await fetch(target, { mode: 'no-cors' })",
    "request": "((r) => (r.open('GET', target, false), r.send()))(new XMLHttpRequest())",
    "import": "await import(target)",
    "socket": "await new Promise((end) => (new WebSocket(target.replace('http', 'ws')).onerror = end))",
    "events": "await new Promise((end) => (new EventSource(target).onerror = end))",
}
SCRIPT = """onmessage = async ({ data: [marker, target] }) => {
    try { postMessage({ found: PROBE }); } catch { postMessage({ found: false }); }
};"""
ASK = """(isolated, address, message) => new Promise((resolve, reject) => {
    const maker = isolated ? document.querySelector("iframe[src*='/runtime/frame-']").contentWindow : window;
    const worker = new maker.Worker(address, { type: "module" });
    worker.onmessage = ({ data }) => (worker.terminate(), resolve(data.found === true));
    worker.onerror = () => reject(new Error("The probe did not run."));
    worker.postMessage(message);
})"""


@pytest.fixture(scope="module")
def workspace(browser, host):
    opened = Workspace(browser, host.url)
    opened.wait_for_python()
    browser.evaluate(FILL_STORAGE, MARKER)
    return opened


@pytest.fixture
def probe(workspace, site, host):
    """Runs a probe in a worker: an isolated one, made as Python's are, or an ordinary one as the control."""

    def run(name, *, isolated):
        script = SCRIPT.replace("PROBE", (STORAGE | CONNECTIONS)[name])
        (site / f"{name}.js").write_text(script)
        address = f"data:text/javascript,{quote(script)}" if isolated else f"{host.url}{name}.js"
        host.requested.clear()
        return workspace.browser.evaluate(ASK, isolated, address, [MARKER, host.url + MARKER])

    return run


@pytest.mark.parametrize("name", STORAGE)
def test_storage_is_closed(probe, name):
    assert not probe(name, isolated=True)
    assert probe(name, isolated=False)


@pytest.mark.parametrize("name", CONNECTIONS)
def test_no_connection_is_made(probe, host, name):
    probe(name, isolated=True)
    assert not host.count(MARKER)
    probe(name, isolated=False)
    eventually(lambda: host.count(MARKER))


def test_a_students_code_is_in_such_a_worker(browser, workspace, host):
    """The same calls succeed in the controls above."""
    code = f"""import js
print("origin", js.origin)
request = js.XMLHttpRequest.new()
request.open("GET", "{host.url}{MARKER}", False)
for attempt in request.send, lambda: js.indexedDB.open("x"):
    try: attempt()
    except Exception as error: print(error)
"""
    # In the worker that takes the snapshot, Pyodide wraps the global object, and its getters fail.
    browser.wait_until(BOOT_IS_SAVED)
    browser.reload()
    host.requested.clear()
    # Graded code may not import `js`. The scratch pane runs the same file with no such rule.
    workspace.write(code)
    browser.click('//*[@role="tab"][normalize-space()="Scratch"]')
    browser.click('[aria-label="Scratch code"]')
    browser.press(Keys.CONTROL + Keys.RETURN)
    output = browser.text('//*[@role="log"][@aria-busy="false"][contains(., "origin")]')
    for words in ("origin null", "NetworkError", "SecurityError"):
        assert words in output
    assert not host.count(MARKER)
