"""A signed-in student's draft follows them, and two that differ are both kept."""

import pytest
from playwright.sync_api import expect

from tests.support.server import eventually, serve
from tests.support.site import RIGHT, STARTER, write_course
from tests.support.workspace import Workspace, axe_violations

pytestmark = pytest.mark.slow


def write_and_save(workspace, code):
    with workspace.page.expect_response(lambda response: response.request.method == "PUT"):
        workspace.write(code)
    expect(workspace.page.get_by_text("Saved", exact=True)).to_be_visible()


def on_server(room, member, slug="shares"):
    """The draft, then the displaced ones."""
    held = room.get(member, f"drafts/{slug}")
    return [each["code"] for each in filter(None, [held["draft"], *held["displaced"]])]


def come_back_to(workspace):
    workspace.page.evaluate("dispatchEvent(new Event('focus'))")


def restore_draft(workspace):
    drafts = workspace.tab("History").get_by_role("listitem").filter(has_text="Set aside")
    expect(drafts).to_have_count(1)
    drafts.get_by_role("button", name="Restore").click()


def test_a_draft_appears_on_another_device_and_comes_back_edited(room, device):
    ada = room.new_student()
    laptop = device(ada)
    write_and_save(laptop, "# β on the laptop")
    phone = device(ada, slug=None)
    expect(phone.page.locator("[data-progress=started]")).to_contain_text("Shares of a whole")
    phone.page.get_by_role("link", name="Continue").click()
    phone.expect_code("# β on the laptop")
    write_and_save(phone, RIGHT)

    come_back_to(laptop)
    laptop.expect_code(RIGHT)
    expect(laptop.page.get_by_text("your later draft from another device")).to_be_visible()
    assert on_server(room, ada) == [RIGHT]


def test_a_draft_that_is_slow_to_arrive_is_announced(room, device):
    ada = room.new_student()
    write_and_save(device(ada), RIGHT)
    room.network.fail("stall", "GET /api/v1/drafts")
    phone = device(ada)
    expect(phone.page.get_by_text("Your draft is on its way")).to_be_visible()
    room.network.heal()
    phone.expect_code(RIGHT)
    expect(phone.page.locator(".notice")).to_have_count(0)


def test_a_draft_survives_cleared_storage(room, device):
    workspace = device(room.new_student())
    write_and_save(workspace, RIGHT)
    page = workspace.page
    page.goto(room.network.url + "icon.svg")
    wanted = {"origin": room.network.url[:-1], "storageTypes": "local_storage,indexeddb"}
    page.context.new_cdp_session(page).send("Storage.clearDataForOrigin", wanted)
    assert page.evaluate("localStorage.length") == 0
    Workspace(page, room.network.url).expect_code(RIGHT)


def test_the_last_keystrokes_are_sent_as_the_tab_closes(room, device):
    ada = room.new_student()
    workspace = device(ada)
    workspace.write(RIGHT)
    workspace.page.goto("about:blank")
    eventually(lambda: on_server(room, ada) == [RIGHT])


def test_what_was_typed_offline_is_sent_from_any_page(room, device):
    ada = room.new_student()
    workspace = device(ada)
    room.network.fail("drop request", "/api/")
    workspace.write(RIGHT)
    expect(workspace.page.get_by_text("Saved in this browser")).to_be_visible()
    workspace.page.get_by_role("link", name="All problems").click()
    expect(workspace.page.get_by_label("Connection")).to_contain_text("not answering")
    assert on_server(room, ada) == []
    room.network.heal()
    eventually(lambda: on_server(room, ada) == [RIGHT])


def test_two_that_differ_are_both_kept_whichever_arrives_first(room, device):
    ada = room.new_student()
    laptop, phone = device(ada), device(ada)

    def answer_late(route):
        """That must not make the phone's clock seem to be ahead, and so its edits earlier."""
        response = route.fetch()
        phone.page.wait_for_timeout(2000)
        route.fulfill(response=response)

    phone.page.route("**/api/v1/me", answer_late, times=1)
    with phone.page.expect_response("**/api/v1/me"):
        come_back_to(phone)
    laptop.page.context.set_offline(True)
    laptop.write("# earlier, on the train")
    write_and_save(phone, "# later")
    laptop.page.context.set_offline(False)
    laptop.expect_code("# later")
    expect(laptop.page.get_by_text("is in History")).to_be_visible()
    assert on_server(room, ada) == ["# later", "# earlier, on the train"]
    assert axe_violations(laptop.page) == []
    for each in (phone, laptop):
        restore_draft(each)
        each.expect_code("# earlier, on the train")


def test_a_device_whose_clock_is_behind_keeps_what_is_being_typed(room, device):
    ada = room.new_student()
    laptop, phone = device(ada), device(ada)
    phone.page.context.add_init_script("{ const now = Date.now; Date.now = () => now() - 86_400_000; }")
    phone.reload()
    eventually(
        lambda: phone.page.evaluate(
            "key => JSON.parse(localStorage[key]).skew > 8e7", f"replay-lab:1:/:{ada.person.key}:me"
        )
    )
    phone.page.context.set_offline(True)
    write_and_save(laptop, "# earlier")
    # The phone knows the server's time only to within a round trip.
    phone.page.wait_for_timeout(2000)
    phone.write("# later")
    phone.page.context.set_offline(False)
    expect(phone.page.get_by_text("Another device had a different draft")).to_be_visible()
    phone.expect_code("# later")
    assert on_server(room, ada) == ["# later", "# earlier"]


def test_lost_replies_and_a_second_tab_make_no_conflict(room, device):
    ada = room.new_student()
    first = device(ada)
    second = Workspace(first.page.context.new_page(), room.network.url)
    room.network.fail("drop reply", "PUT")
    for number, tab in enumerate([first, second, first]):
        tab.write(f"# {number}")
        eventually(lambda number=number: on_server(room, ada)[:1] == [f"# {number}"])
    room.network.heal()
    for tab in (first, second):
        expect(tab.page.get_by_text("Saved", exact=True)).to_be_visible()
        tab.expect_code("# 2")
        expect(tab.page.locator(".notice")).to_have_count(0)
    assert on_server(room, ada) == ["# 2"]


def test_a_server_restored_from_an_older_backup_takes_no_work_away(room, device):
    ada = room.new_student()
    workspace = device(ada)
    write_and_save(workspace, "# old")
    room.stop()
    database = room.data / "replay-lab.sqlite3"
    backup = database.read_bytes()
    room.start()
    write_and_save(workspace, RIGHT)
    room.stop()
    database.write_bytes(backup)
    room.start()
    workspace.reload()
    eventually(lambda: on_server(room, ada)[0] == RIGHT)
    workspace.expect_code(RIGHT)


def test_reset_on_one_device_is_no_progress_on_another(room, device):
    ada = room.new_student()
    laptop = device(ada)
    write_and_save(laptop, RIGHT)
    laptop.button("Reset").click()
    eventually(lambda: on_server(room, ada) == [STARTER])
    phone = device(ada, slug=None)
    expect(phone.page.get_by_role("link", name="Start")).to_be_visible()


def test_without_sign_in_no_draft_is_shared(context, tmp_path):
    with serve(tmp_path / "data", write_course(tmp_path / "course")) as server:
        workspace = Workspace(context.new_page(), server.url + "/")
        assert workspace.submit(RIGHT) == "passed"
        workspace.reload()
        expect(workspace.page.get_by_text("Saved", exact=True)).to_be_visible()
        assert server.client.get("/api/v1/drafts/shares").json()["draft"] is None
