"""The API of a server with no roster, and what it refuses."""

import json
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.support.arithmetic import (
    ADVICE,
    INVALID,
    RIGHT,
    SQUARE,
    days_from_now,
    replace_in,
    slow,
    write_course,
)
from tests.support.authoring import notebook
from tests.support.server import GRADER, eventually, running, serve

SUBMISSIONS = "/api/v1/submissions"
JSON = {"Content-Type": "application/json"}
LATER = f'[[assignments]]\nid = "next"\nproblems = ["unopened"]\nopens = {days_from_now(9)}'


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("local")
    course = write_course(folder / "course", LATER, ("double", "unsolved", "unopened"), seconds=10)
    with serve(folder / "data", course, "--judges", 1, "--max-queue", 3) as started:
        yield started


def post(server, code, wait=0, **more):
    return server.client.post(
        SUBMISSIONS, params={"wait": wait}, json={"problem": "double", "code": code}, **more
    )


def test_problems_are_listed_and_described(server):
    assert server.client.get("/api/v1/problems").json() == [
        {"slug": slug, "title": f"Problem {slug}", "difficulty": "medium"} for slug in ("double", "unsolved")
    ]
    problem = server.client.get("/api/v1/problems/double")
    assert problem.json()["statement"] == "Return twice `x`.\n"
    assert "NotImplementedError" in problem.json()["starter"]
    assert "the_reference" not in problem.text and "7919" not in problem.text


def test_a_submission_is_graded_within_the_wait_and_can_be_read_again(server):
    answer = post(server, SQUARE, wait=120)
    assert (answer.status_code, list(answer.json())) == (200, ["id", "state", "report"])
    report = answer.json()["report"]
    assert (answer.json()["state"], report["verdict"], report["score"], report["hint"]) == (
        "graded",
        "failed",
        2,
        ADVICE,
    )
    assert server.client.get(f"{SUBMISSIONS}/{answer.json()['id']}").json() == answer.json()
    assert server.submit("double", INVALID)["verdict"] == "invalid"


def test_while_the_only_judge_is_busy_the_server_answers_queues_and_then_refuses(server):
    first, second, third = (post(server, code) for code in (slow(4), RIGHT, RIGHT))
    assert (second.status_code, second.json()["state"], second.json()["report"]) == (202, "queued", None)
    full = post(server, RIGHT)
    assert (full.status_code, full.headers["Retry-After"]) == (429, "5")
    assert server.health()["queue"]["depth"] == 3
    address = f"{SUBMISSIONS}/{first.json()['id']}"
    assert server.client.get(address, params={"wait": 0.05}).json()["state"] == "running"
    with ThreadPoolExecutor(60) as threads:  # more than the server has threads
        last = f"{SUBMISSIONS}/{third.json()['id']}?wait=120"
        answers = list(threads.map(lambda _: server.client.get(last).json(), range(60)))
    assert {answer["report"]["verdict"] for answer in answers} == {"passed"}
    assert server.health()["queue"]["depth"] == 0


def test_odd_characters_in_code_and_output_are_stored(server):
    code = f'print("β", chr(0), "\\ud800")\n{RIGHT}'
    assert server.submit("double", code)["verdict"] == "passed"
    assert server.client.get(SUBMISSIONS, params={"problem": "double"}).json()[0]["code"] == code
    raw = json.dumps({"problem": "double", "code": "x = '\ud800\0'"})
    answer = server.client.post(f"{SUBMISSIONS}?wait=120", content=raw, headers=JSON).json()
    assert answer["report"]["verdict"] == "invalid"
    assert server.client.get(SUBMISSIONS).json()[0]["code"] == "x = '\ud800\0'"
    assert server.client.get(f"/class/submissions/{answer['id']}").status_code == 200


def test_a_notebook_is_graded_and_its_page_shows_its_cells_and_notices(server):
    answer = post(server, notebook(RIGHT, "print('<b>', missing)"), wait=120).json()
    (notice,) = answer["report"]["notices"]
    assert (answer["report"]["verdict"], notice["cell"], notice["line"]) == ("passed", 3, 1)
    page = server.client.get(f"/class/submissions/{answer['id']}").text
    assert "Cell 3, line 1: `print(&#39;&lt;b&gt;&#39;, missing)` was skipped." in page
    assert "# %% [cell 2]" in page
    assert "Clear the notebook's outputs" in post(server, notebook("#" * 300_000)).json()["detail"]


def test_the_limit_on_code_counts_bytes(server):
    padded = RIGHT + "#" * (256 * 1024 - len(RIGHT))
    assert server.submit("double", padded)["verdict"] == "passed"
    assert post(server, padded[:-1] + "β").status_code == 413


@pytest.mark.parametrize(
    ("request_", "status", "cause"),
    [
        ({"json": {"problem": "triple", "code": ""}}, 404, "triple"),
        ({"json": {"problem": "double"}}, 422, "code"),
        ({"json": {"problem": "double", "code": 1}}, 422, "code"),
        ({"json": {"problem": "double", "code": ""}, "params": {"wait": "nan"}}, 422, "wait"),
        ({"content": "{", "headers": JSON}, 422, "JSON"),
        ({"content": "[" * 100_000, "headers": JSON}, 400, "parsing"),
        ({"data": {"problem": "double", "code": ""}}, 422, "Content-Type"),
        ({"content": " " * 5_000_000, "headers": JSON}, 413, "256 KiB"),
        ({"content": [b" " * 1_000_000] * 5, "headers": JSON}, 413, "256 KiB"),
    ],
)
def test_a_bad_submission_is_refused_with_its_cause(server, request_, status, cause):
    answer = server.client.post(SUBMISSIONS, **request_)
    assert answer.status_code == status
    assert cause in answer.json()["detail"]


@pytest.mark.parametrize("path", ["submissions/none", "submissions/%00", "problems/%FF", "nothing"])
def test_what_does_not_exist_is_a_404_with_a_detail(server, path):
    answer = server.client.get(f"/api/v1/{path}")
    assert (answer.status_code, list(answer.json())) == (404, ["detail"])


def test_an_unopened_problem_is_nowhere(server):
    for path in ("api/v1/problems/unopened", "api/v1/problems/unopened/solution"):
        assert server.client.get(f"/{path}").status_code == 404
    for path in ("", "/", "/tests.json"):
        assert server.client.get(f"/problems/unopened{path}").status_code == 404
    assert server.client.post(SUBMISSIONS, json={"problem": "unopened", "code": RIGHT}).status_code == 404
    for path in ("/", "/problems/unsolved/", "/offline.json", "/api/v1/me", "/class/"):
        assert "unopened" not in server.client.get(path).raise_for_status().text


def test_the_solution_opens_after_a_pass(server):
    server.submit("unsolved", SQUARE)
    assert server.client.get("/api/v1/problems/unsolved/solution").status_code == 403
    server.submit("double", RIGHT)
    assert "the_reference" in server.client.get("/api/v1/problems/double/solution").json()["code"]
    me = server.client.get("/api/v1/me").json()
    assert me["progress"] == {"double": {"passed": True}, "unsolved": {"passed": False}}


def test_the_site_is_served_and_the_courses_files_are_not(server):
    page = server.client.get("/problems/double/")
    assert (page.status_code, page.headers["Content-Encoding"]) == (200, "gzip")
    assert (
        server.client.get("/problems/double/", headers={"If-None-Match": page.headers["ETag"]}).status_code
        == 304
    )
    assert server.client.get("/problems/double").headers["Location"] == "/problems/double/"
    for path in (
        "problems/double/test_secret.py",
        "reference/double/solution.py",
        "app/%2E%2E/%2E%2E/course.toml",
    ):
        assert server.client.get(f"/{path}").status_code == 404


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "stranger.example"}, 400),
        ({"Host": "localhost.stranger.example"}, 400),
        ({"Origin": "https://stranger.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Host": "localhost:8000", "Origin": "http://localhost:8000", "Sec-Fetch-Site": "same-origin"}, 200),
    ],
)
def test_other_hosts_and_other_sites_are_refused(server, headers, status):
    assert post(server, RIGHT, wait=120, headers=headers).status_code == status


def test_logs_are_json_lines_without_code(server):
    key = post(server, f"{RIGHT}# private remark", wait=120).json()["id"]
    server.wait_for(rf"{key}.*\n")  # The answer does not wait for the log.
    *whole_lines, _ = server.stderr.split("\n")
    lines = [json.loads(line) for line in whole_lines]
    assert [(line["event"], line["verdict"]) for line in lines if line.get("submission") == key] == [
        ("graded", "passed")
    ]
    assert "private remark" not in server.log
    assert server.stdout == f"Sums. Listening on {server.url}/ until Ctrl+C.\n"


def test_without_a_sandbox_only_the_browser_grades_and_the_reason_is_given(tmp_path):
    older = [sys.executable, str(Path(__file__).parents[1] / "support" / "older_kernel.py"), "landlock"]
    with serve(tmp_path / "data", write_course(tmp_path / "course"), command=older + GRADER) as server:
        assert server.client.get("/problems/double/tests.json").json()["tests"]
        grading = server.client.get("/api/v1/me").json()["grading"]
        assert not grading["available"] and "Landlock" in grading["reason"]
        assert grading["reason"] in server.log
        for answer in (post(server, RIGHT), server.client.get("/api/v1/health")):
            assert (answer.status_code, answer.json()["detail"]) == (503, grading["reason"])


def test_reload_follows_saved_files_and_shows_their_errors(tmp_path):
    course = write_course(tmp_path / "course")
    folder = course / "problems" / "double"
    replace_in(folder / "starter.py", "(x)", "(the_reference)")
    with serve(tmp_path / "data", course, "--reload", "--judges", 1) as server:

        def state():
            eventually(lambda: not server.client.get("/api/v1/course").json()["checking"])
            return server.client.get("/api/v1/course").json()

        first = state()
        assert state() == first and first["errors"] == []
        replace_in(folder / "statement.md", "twice", "two times")
        assert state()["version"] != first["version"]
        assert "two times" in server.client.get("/problems/double/").text

        replace_in(folder / "test_hidden.py", "(2), 4", "(2), 5")
        assert server.submit("double", RIGHT)["score"] == 3
        replace_in(folder / "test_hidden.py", "def test_two(solution):", "def test_two(solution)")
        assert "test_hidden.py:9" in state()["errors"][0]
        assert server.submit("double", RIGHT)["verdict"] == "grader_error"

        replace_in(folder / "problem.toml", "limits", "limts")
        assert "nearest valid key" in server.client.get("/problems/double/").text
        replace_in(course / "course.toml", "title =", "title")
        assert "course.toml" in state()["errors"][0]
        write_course(course)
        replace_in(folder / "starter.py", "(x)", "(the_reference)")
        assert state()["errors"] == []
        assert server.submit("double", RIGHT)["verdict"] == "passed"


def test_a_stop_answers_those_who_wait_and_the_next_start_grades_their_work(tmp_path):
    course = write_course(tmp_path / "course", seconds=10)
    with serve(tmp_path / "data", course, "--judges", 1) as server, ThreadPoolExecutor() as threads:
        post(server, slow(3))
        waiting = threads.submit(post, server, RIGHT, 120)
        eventually(lambda: server.health()["queue"]["depth"] == 2)
        server.process.terminate()
        assert waiting.result().status_code == 202
        assert server.process.wait() == 0
    with serve(tmp_path / "data", course, "--judges", 1) as server:
        answer = server.client.get(f"{SUBMISSIONS}/{waiting.result().json()['id']}?wait=120")
        assert answer.json()["report"]["verdict"] == "passed"


def test_a_server_that_cannot_be_run_safely_or_at_all_says_why(tmp_path):
    course = write_course(tmp_path / "course")
    (course / "problems/double/test_secret.py").write_text("import nowhere\n")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for arguments, cause in [
            (["--port", taken.getsockname()[1]], "Try another --host or --port"),
            (["--host", "0.0.0.0"], "--no-sign-in"),
            (["--url", "https://lab.example.edu"], "--no-sign-in"),
            (["--course", course, "--judges", 1], "test_secret.py:1"),
        ]:
            with running("serve", "--port", 0, "--data", tmp_path / "data", *arguments) as command:
                assert command.process.wait(120) == 2
                assert cause in command.log
