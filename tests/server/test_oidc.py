"""University sign-in, against a real OpenID Connect provider on loopback."""

import json
import os
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest

from tests.support.arithmetic import write_course
from tests.support.classroom import enrol
from tests.support.postgres import free_port
from tests.support.server import running, serve

PROVIDER = ["node", str(Path(__file__).with_name("provider.mjs"))]


@contextmanager
def university(folder, *arguments):
    data, port = folder / "data", free_port()
    enrol(data, "ana")
    options = [
        "--judges",
        1,
        "--oidc-issuer",
        f"http://localhost:{port}",
        "--oidc-client-id",
        "lab",
        *arguments,
    ]
    environment = os.environ | {"REPLAY_LAB_OIDC_SECRET": "shared", "NO_PROXY": "localhost"}
    with serve(data, write_course(folder / "course"), *options, env=environment) as server:
        assert "cannot be reached" in server.client.get("/class/oidc/start").json()["detail"]
        with running(port, f"{server.url}/class/oidc/callback", command=PROVIDER) as provider:
            provider.wait_for("Listening")
            yield SimpleNamespace(url=server.url, data=data)


@pytest.fixture(scope="module")
def ours(tmp_path_factory):
    with university(tmp_path_factory.mktemp("oidc")) as started:
        yield started


def new_browser(ours):
    return httpx.Client(base_url=ours.url, trust_env=False, timeout=120)


def way_back(browser, subject, claims, next="/"):
    """Signs in at the provider, and returns the address that it sends the browser to."""
    there = browser.get("/class/oidc/start", params={"next": next}).next_request.url
    form = browser.get(there).next_request.url
    resumed = browser.post(form, params={"claims": json.dumps({"sub": subject, **claims})}).next_request.url
    return browser.get(resumed).next_request.url


def sign_in(ours, subject, **claims):
    """The name that the server then knows the browser by, or else its complaint."""
    with new_browser(ours) as browser:
        answer = browser.get(way_back(browser, subject, claims))
        return browser.get("/api/v1/me").json().get("name") or answer.json()["detail"]


def test_the_first_sign_in_ties_the_account_to_the_person(ours, grader):
    enrol(ours.data, "bo")
    assert sign_in(ours, "u1", email="BO@example.edu", email_verified=True) == "Bo"
    assert sign_in(ours, "u1", email="renamed@example.edu") == "Bo"
    assert "tied to another" in sign_in(ours, "u2", email="bo@example.edu")
    grader("roster", "revoke", "bo", "--data", ours.data)
    assert sign_in(ours, "u2", email="bo@example.edu") == "Bo"


def test_only_a_verified_address_on_the_roster_is_let_in(ours):
    assert "not on the roster" in sign_in(ours, "u3", email="guest@example.edu")
    assert "mark the address as verified" in sign_in(
        ours, "u4", email="ana@example.edu", email_verified=False
    )
    assert "did not send your 'email'" in sign_in(ours, "u5", name="Ana")


def test_a_sign_in_completes_only_in_the_browser_that_began_it(ours):
    with new_browser(ours) as first, new_browser(ours) as second:
        address = way_back(first, "u6", {"email": "ana@example.edu"})
        assert second.get(address).status_code == 400
        assert second.get("/api/v1/me").status_code == 401


@pytest.mark.parametrize(
    ("wanted", "reached"),
    [("/problems/double/", "/problems/double/"), ("//stranger.example", "/"), ("/\\stranger.example", "/")],
)
def test_afterwards_the_visitor_returns_to_a_page_of_ours(ours, wanted, reached):
    with new_browser(ours) as browser:
        address = way_back(browser, "u6", {"email": "ana@example.edu"}, wanted)
        assert browser.get(address).headers["Location"] == reached


def test_a_claim_can_hold_an_id_a_login_a_upn_or_a_list(tmp_path, grader):
    with university(tmp_path, "--oidc-id-claim", "upn", "--oidc-domain", "example.edu") as ours:
        (tmp_path / "roster.csv").write_text("id,name,login\n1,Bo,blee\n2,Cy,cng\n3,Di,dfox")
        grader("roster", "import", tmp_path / "roster.csv", "--data", ours.data, "--yes")
        assert sign_in(ours, "u7", upn="ana", email="elsewhere@example.edu", email_verified=False) == "Ana"
        assert "not on the roster" in sign_in(ours, "u8", upn="blee@example.edu.stranger.example")
        assert sign_in(ours, "u8", upn="BLee@example.edu") == "Bo"
        assert "several people" in sign_in(ours, "u9", upn=["cng", "dfox"])
        assert sign_in(ours, "u9", upn=["old-name", "cng"]) == "Cy"


def test_a_multi_tenant_issuer_is_refused(tmp_path, grader):
    issuer = ["--oidc-issuer", "https://login.example.edu/common/v2.0", "--oidc-client-id", "lab"]
    assert "multi-tenant" in grader("serve", "--data", tmp_path, *issuer, status=2).output
