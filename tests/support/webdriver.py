"""Real Firefox and real WebKit, behind one small interface. Playwright drives only its own builds of them.

Firefox is driven by Mozilla's Marionette client, which needs no geckodriver, and WebKitGTK by Selenium. Both
speak WebDriver's commands, so keys and clicks are the browser's own events.
"""

import json
import os
from contextlib import ExitStack, contextmanager, suppress
from tempfile import TemporaryDirectory

import psutil
import pytest
from marionette_driver import errors as marionette_errors
from marionette_driver.marionette import Marionette
from selenium import webdriver
from selenium.common import exceptions as selenium_errors

from scripts.tools import firefox_path, webkit_driver_path
from tests.support.server import PATIENCE, eventually, running

WINDOW = {"width": 1366, "height": 900}
ADVICE = "Run `make test-tools`."
NOT_YET = (
    marionette_errors.NoSuchElementException,
    marionette_errors.StaleElementException,
    marionette_errors.ElementNotInteractableException,
    marionette_errors.ElementClickInterceptedException,
    marionette_errors.JavascriptException,
    selenium_errors.NoSuchElementException,
    selenium_errors.StaleElementReferenceException,
    selenium_errors.ElementNotInteractableException,
    selenium_errors.ElementClickInterceptedException,
    selenium_errors.JavascriptException,
)
"""What a page that is still changing causes."""

EVALUATE = """
    const [json, done] = arguments;
    (async () => (FUNCTION)(...JSON.parse(json)))().then(
        (value) => done(JSON.stringify({ value: value ?? null })),
        (error) => done(JSON.stringify({ error: String(error) })),
    );
"""


class ScriptError(Exception):
    """A function given to `evaluate` threw."""


class Browser:
    """One window. A selector is CSS, or XPath if it starts with a slash. Methods wait for their element."""

    def __init__(self, client, pid):
        self.client = client
        self._process = psutil.Process(pid)

    def goto(self, url):
        with self.navigating():
            self._open(url)

    def reload(self):
        """As F5 does. Firefox's own command is a forced reload, which passes the service worker by."""
        with self.navigating():
            self.evaluate("() => { setTimeout(() => location.reload()); }")

    def back(self):
        """As the Back button does. The page may come from the browser's memory, in the state it was left."""
        raise NotImplementedError

    @contextmanager
    def navigating(self):
        """Ends once another document has loaded. WebKit's driver does not always wait for that."""
        self.evaluate("() => { document.left = true; }")
        yield
        self.wait_until("() => !document.left && document.readyState === 'complete'")

    def evaluate(self, function, *arguments):
        """Calls a JavaScript function in the page, and awaits it. Arguments and result cross as JSON."""
        answer = self._execute(EVALUATE.replace("FUNCTION", function), json.dumps(arguments))
        if answer is None:  # Firefox's answer when the page is left meanwhile.
            return None
        outcome = json.loads(answer)
        if "error" in outcome:
            raise ScriptError(outcome["error"])
        return outcome["value"]

    def wait_until(self, function, *arguments):
        """The function's first true result."""
        return self._retry(lambda: self.evaluate(function, *arguments), f"Never true: {function}")

    def wait_for(self, selector):
        self._with_element(selector, lambda element: None)

    def count(self, selector):
        """Does not wait."""
        return len(self.client.find_elements(*_locator(selector)))

    def text(self, selector):
        return self._with_element(selector, lambda element: element.get_property("innerText"))

    def attribute(self, selector, name):
        return self._with_element(selector, lambda element: element.get_attribute(name))

    def click(self, selector):
        self._with_element(selector, lambda element: element.click())

    def click_button(self, name):
        self.click(f'//button[normalize-space()="{name}"][not(@disabled or @aria-disabled="true")]')

    def press(self, *chords):
        """Presses each in turn, at the focus. A chord is a key, or several such as Keys.CONTROL + "a"."""
        actions = []
        for chord in chords:
            actions += [{"type": "keyDown", "value": key} for key in chord]
            actions += [{"type": "keyUp", "value": key} for key in reversed(chord)]
        self._perform({"actions": [{"type": "key", "id": "keyboard", "actions": actions}]})

    def processor_seconds(self):
        """What the browser's living processes have used."""
        total = 0
        for process in [self._process, *self._process.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                times = process.cpu_times()
                total += times.user + times.system
        return total

    def _with_element(self, selector, use):
        return self._retry(lambda: [use(self.client.find_element(*_locator(selector)))], f"No {selector}")[0]

    def _retry(self, attempt, complaint):
        def guarded():
            with suppress(*NOT_YET):
                return attempt()

        try:
            return eventually(guarded)
        except AssertionError:
            shown = self.evaluate("() => document.body.innerText")
            raise AssertionError(f"{complaint}\nThe page says:\n{shown}") from None

    def _open(self, url):
        raise NotImplementedError

    def _execute(self, script, argument):
        raise NotImplementedError

    def _perform(self, actions):
        raise NotImplementedError


def _locator(selector):
    return "xpath" if selector.startswith("/") else "css selector", selector


class Firefox(Browser):
    def back(self):
        self.client.go_back()

    def _open(self, url):
        self.client.navigate(url)

    def _execute(self, script, argument):
        # With no sandbox, the script sees the page's own variables.
        return self.client.execute_async_script(script, [argument], sandbox=None)

    def _perform(self, actions):
        self.client._send_message("WebDriver:PerformActions", actions)


class WebKit(Browser):
    def back(self):
        self.client.back()

    def _open(self, url):
        self.client.get(url)

    def _execute(self, script, argument):
        return self.client.execute_async_script(script, argument)

    def _perform(self, actions):
        self.client.execute("actions", actions)


@contextmanager
def firefox():
    """Headless, with a new profile."""
    assert firefox_path(), f"Firefox was not found. {ADVICE}"
    with ExitStack() as stack:
        folder = stack.enter_context(TemporaryDirectory())
        client = Marionette(
            bin=firefox_path(), app="fxdesktop", port=0, headless=True, workspace=folder, gecko_log=folder
        )
        stack.callback(client.cleanup)
        client.start_session({"timeouts": {"script": PATIENCE * 1000}})
        client.set_window_rect(**WINDOW)
        yield Firefox(client, client.process_id)


@contextmanager
def webkit():
    """On a virtual screen. Under automation WebKit keeps its storage in memory, as a private window does."""
    assert webkit_driver_path(), f"WebKitWebDriver was not found. {ADVICE}"
    screen = "{width}x{height}x24".format(**WINDOW)
    with ExitStack() as stack:
        home = stack.enter_context(TemporaryDirectory(ignore_cleanup_errors=True))
        xvfb = stack.enter_context(running("-displayfd", 1, "-screen", 0, screen, command=["Xvfb"]))
        display = xvfb.wait_for(r"(?m)^(\d+)\n")[1]
        environment = os.environ | {
            "DISPLAY": f":{display}",
            "GDK_BACKEND": "x11",
            "XDG_CACHE_HOME": home,
            "XDG_DATA_HOME": home,
            # With no graphics card, compositing only costs processor time.
            "WEBKIT_DISABLE_COMPOSITING_MODE": "1",
        }
        service = webdriver.WebKitGTKService(webkit_driver_path(), env=environment)
        client = webdriver.WebKitGTK(service=service)
        stack.callback(client.quit)
        client.command_executor.client_config.timeout = PATIENCE + 10
        client.set_script_timeout(PATIENCE)
        client.set_window_rect(**WINDOW)
        yield WebKit(client, service.process.pid)


ENGINES = {"firefox": firefox, "webkit": webkit}


@pytest.fixture(scope="module", params=ENGINES)
def browser(request):
    """Each engine in turn. A file's tests share its window and its storage."""
    with ENGINES[request.param]() as launched:
        yield launched
