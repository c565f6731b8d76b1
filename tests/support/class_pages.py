"""Using the classroom's pages: in a browser, and by their forms."""

import html
import re

from tests.support.workspace import AXE


def sign_in(page, ours, member):
    page.goto(member.link(ours.url))
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_url(lambda url: "/welcome" not in url)


def follow(page, *names):
    for name in names:
        page.get_by_role("link", name=name, exact=True).click()
    page.wait_for_load_state()


def row_of(page, text):
    return page.get_by_role("row").filter(has_text=text).first.inner_text().split()


def check_page(page):
    """It fits a phone, and has no axe-core violation in either theme."""
    page.wait_for_load_state()
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360, page.url
    page.set_viewport_size({"width": 1280, "height": 800})
    page.evaluate(AXE.read_text())
    for theme in ("light", "dark"):
        page.evaluate("theme => document.documentElement.dataset.theme = theme", theme)
        found = page.evaluate("axe.run({ preload: false }).then(report => report.violations)")
        assert [(each["id"], each["nodes"][0]["html"]) for each in found] == [], (page.url, theme)


def press(page, *names):
    for name in names:
        with page.expect_navigation():
            page.get_by_role("button", name=name, exact=True).click()


def hidden_fields(text):
    """Of all the page's forms. The first of each name stands."""
    found = re.findall('type="hidden" name="(\\w+)" value="([^"]*)"', text)
    return {name: html.unescape(value) for name, value in reversed(found)}


def words_of(response):
    """A page's text."""
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", response.text)).split())
