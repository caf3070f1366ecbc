import shutil

import pytest

from tests.pipeline.library import clusters, paper, paper_of
from tests.web.serving import doubt

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=60_000)

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        pytest.skip("there is no Chromium on the PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path, args=[*QUIET, "--disable-gpu", "--no-first-run"])


@pytest.fixture
def page(browser, site):
    """Fails its test on an error in a script, or on anything that the content security policy had to stop."""
    errors = []
    with browser.new_context(base_url=str(site.base_url), permissions=["clipboard-read", "clipboard-write"]) as context:
        page = context.new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        yield page
    assert errors == []


def test_search_paper_merge_undo(page, library):
    before, first, second = clusters(library), paper(1)["title"], paper(2)["title"]
    page.goto("/")
    page.keyboard.press("/")
    page.keyboard.type(f"{first}\n")
    page.wait_for_url("**/search?*")
    page.get_by_role("link", name=first).click()
    expect(page.get_by_role("heading", level=1)).to_have_text(first)

    page.get_by_role("link", name="Merge with").click()
    page.get_by_label("Words of the duplicate").fill(second)
    page.get_by_role("button", name="Find").click()
    page.get_by_role("listitem").filter(has_text=second).get_by_role("link", name="Compare").click()
    expect(page.locator("mark").first).to_be_visible()
    page.get_by_role("button", name="The same paper").click()
    expect(page.get_by_role("status")).to_contain_text("Done: merge")
    expect(page.locator("#mentions li")).to_have_count(8)
    assert paper_of(library, "record:1") == paper_of(library, "record:2")

    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("status")).to_contain_text("Undone: merge")
    expect(page.locator("#mentions li")).to_have_count(4)
    assert clusters(library) == before


def test_the_review_queue_is_decided_from_the_keyboard(page, library):
    before = clusters(library)
    doubt(library, *((f"record:{number}", f"record:{number + 1}") for number in (10, 12, 14, 16)))
    page.goto("/review")
    steps = {
        "s": "2 of 4",
        "y": "Done: merge",
        "u": "Undone: merge",
        "n": "Done: split",
        "b": "1 of",
        "Y": "Done: merge",
    }
    for key, then in steps.items():
        with page.expect_navigation():
            page.keyboard.press(key)
        expect(page.locator("main")).to_contain_text(then)
    assert clusters(library) - before == {frozenset({"record:10", "record:11"})}


def test_bibtex_is_copied(page, library):
    page.goto(f"/papers/{paper_of(library, 'record:1')}")
    page.get_by_role("button", name="Copy BibTeX").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert paper(1)["title"] in page.evaluate("navigator.clipboard.readText()")


def test_pages_fit_a_phone_and_their_reports_arrive(page, library):
    doubt(library, ("hostile", "record:1"))
    page.set_viewport_size({"width": 360, "height": 4000})
    for address in ("/search", "/papers/1", "/review", "/reports/cocitation", "/runs", "/people/1", "/"):
        page.goto(address)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, address
    expect(page.locator(".panel rect").first).to_be_visible()


def test_a_form_on_another_origin_changes_nothing(browser, site, library):
    with browser.new_page() as elsewhere:
        elsewhere.set_content(f'<form method="post" action="{site.base_url}/remove"><button name="name" value="1">')
        elsewhere.get_by_role("button").click()
        expect(elsewhere.locator("body")).to_contain_text("Another site's page may not")
    assert site.get("/api/decisions").json()["rows"] == []
