"""Code in the worker reaches nothing of the visitor's. Every attempt is aimed at this file's own host."""

import pytest

from tests.support.runtime_page import RuntimePage

MARKER = "marker-81d2"
FILL_STORAGE = """async (marker) => {
    document.cookie = `session=${marker}; path=/`;
    await (await caches.open("pages")).put("/page", new Response(marker));
    await new Promise((resolve) => (indexedDB.open(marker).onsuccess = resolve));
    await (await navigator.storage.getDirectory()).getFileHandle(marker, { create: true });
}"""
# Each resolves to whether it got through.
PROBES = {
    "indexedDB": "(await indexedDB.databases()).some(({ name }) => name === marker)",
    "caches": "await (await caches.match(`${host}page`)).text() === marker",
    "files": "Boolean(await (await navigator.storage.getDirectory()).getFileHandle(marker))",
    "fetch": "Boolean(await WorkerGlobalScope.prototype.fetch.call(self, target, { mode: 'no-cors' }))",
    "request": "((r) => (r.open('GET', target, false), r.send(), true))(new XMLHttpRequest())",
    "import": "Boolean(await import(target))",
}


def gets_through(worker, probe, host):
    source = f"async ([marker, host, target]) => {{ try {{ return {probe}; }} catch {{ return false; }} }}"
    return worker.evaluate(source, [MARKER, host, f"{host}probe.js"])


@pytest.fixture(scope="module")
def ordinary_worker(profile, folder, host):
    """A worker of the site's own origin, which shows that each probe can succeed."""
    (folder / "probe.js").write_text("")
    (folder / "empty.js").write_text("")
    page = profile.new_page()
    page.goto(host[0])
    page.evaluate(FILL_STORAGE, MARKER)
    with page.expect_worker() as started:
        page.evaluate("window.worker = new Worker('empty.js', { type: 'module' })")
    return started.value


@pytest.mark.parametrize("name", PROBES)
def test_the_worker_is_refused(python, ordinary_worker, host, name):
    address, requested = host
    python.scratch("")
    requested.clear()
    assert not gets_through(python.page.workers[0], PROBES[name], address)
    assert "/probe.js" not in requested
    assert gets_through(ordinary_worker, PROBES[name], address)


def test_python_sees_no_origin_cookie_or_storage(python, ordinary_worker, host):
    assert MARKER in python.page.evaluate("document.cookie")
    names = ("document", "cookieStore", "localStorage", "parent")
    output = python.scratch("import js", f"js.origin\n[hasattr(js, name) for name in {names}]")
    assert output == "'null'\n[False, False, False, False]\n"
    assert "SecurityError" in python.scratch("import js", f"js.indexedDB.open({MARKER!r})")

    host[1].clear()
    request = f"r = js.XMLHttpRequest.new()\nr.open('GET', '{host[0]}probe.js', False)\nr.send()"
    assert "NetworkError" in python.scratch("import js", request)
    assert "/probe.js" not in host[1]


def test_no_worker_starts_without_the_policy(profile, url):
    with profile.new_page() as page:
        page.route("**/frame-*", lambda route: route.fulfill(status=404, content_type="text/html", body="No"))
        python = RuntimePage(page, url)
        page.evaluate("python.start().catch(() => {})")
        assert "in a frame" in python.states()[-1]["reason"]
        assert page.workers == []
