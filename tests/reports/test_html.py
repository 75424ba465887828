"""The page, in a real browser."""

from dataclasses import replace

import pytest

from support.browser import CHROMIUM, chromium
from support.results import ENVIRONMENT, HOSTILE, MARKUP, SECRET, make_result, saturated_result
from wheel_replay.reports import html
from wheel_replay.reports.baseline import compare_runs
from wheel_replay.reports.run import Rejected, Run
from wheel_replay.reports.wording import MEANINGS
from wheel_replay.result import Deviation

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no chromium on PATH")

STAND_IN = Deviation("stand-in", "Python ran as a stand-in.", "nothing")
RUN = Run(
    (
        make_result("identical", "alpha"),
        make_result("same-failure", "beta", seconds=9.0),
        make_result("same-failure", "gamma"),
        make_result("inconclusive", "delta"),
        make_result("different", "omega", deviations=(STAND_IN,)),
    )
)


@pytest.fixture(scope="module")
def tab():
    with chromium() as browser:
        yield browser.new_page(offline=True)


@pytest.fixture
def show(tab, tmp_path):
    """Opens a report. The test fails if the page then reports an error or asks for anything but itself."""
    path = tmp_path / "report.html"
    mishaps = []
    listeners = {
        "pageerror": lambda error: mishaps.append(error),
        "console": lambda message: mishaps.append(message.text),
        "request": lambda request: request.url == path.as_uri() or mishaps.append(request.url),
    }

    def open_report(*arguments):
        path.write_text(html.render(*arguments), "utf-8")
        tab.goto(path.as_uri())
        return tab

    for event, listener in listeners.items():
        tab.on(event, listener)
    yield open_report
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert mishaps == []


def listed(page):
    return [title.split()[0] for title in page.locator(".build > summary > b").all_text_contents()]


def test_it_opens_on_a_summary_with_failures_first(show):
    page = show(RUN)
    assert page.inner_text("h1") == "1 of 5 builds did not pass, and 1 fell short"
    arcs = page.locator("#chart circle").all_text_contents()
    assert arcs == ["1 identical", "2 same-failure", "1 different", "1 inconclusive"]
    assert page.locator(".cause").first.inner_text().split() == ["missing-header:", "sound.h", "2"]
    assert listed(page) == ["omega", "delta", "alpha", "beta", "gamma"]


def test_filters_search_and_order(show):
    page = show(RUN)
    page.click(".verdict.identical")
    page.click(".verdict.same-failure")
    assert listed(page) == ["alpha", "beta", "gamma"]
    page.click(".cause.same-failure")
    assert listed(page) == ["beta", "gamma"]
    page.fill("#search", "GAMMA terminated")
    assert (listed(page), page.inner_text("#shown")) == (["gamma"], "1 of 5 builds")
    page.click("#clear")
    page.select_option("#order", "name")
    assert listed(page) == ["alpha", "beta", "delta", "gamma", "omega"]
    page.select_option("#order", "time")
    assert listed(page)[0] == "beta"


def test_the_keyboard_finds_and_opens_a_build_with_its_diffs_and_timeline(show):
    page = show(RUN)
    page.keyboard.type("/-O3")
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    assert "demo/extra.py is only in the log." in page.inner_text(".files")
    assert STAND_IN.message in page.inner_text(".deviations")
    assert page.inner_text(".diff .folded").startswith("40 lines folded")
    assert page.locator(".diff mark").all_text_contents() == ["-O2", "-O3"]
    left, right = (page.locator(f".changed .text.{side}").bounding_box() for side in ("left", "right"))
    assert left["y"] == right["y"]
    assert left["x"] + left["width"] <= right["x"]
    collect, wheel = (bar.bounding_box() for bar in page.locator(".bar.logged").all())
    assert wheel["x"] == pytest.approx(collect["x"] + collect["width"], abs=1)
    assert wheel["width"] / collect["width"] == pytest.approx(6.5 / 2, rel=0.02)


def test_the_baseline_is_a_filter_and_shows_the_environment(show):
    older = replace(ENVIRONMENT, root="bullseye")
    baseline = Run((make_result(package="omega", environment=older), make_result(package="retired"), *RUN.results[:4]))
    page = show(RUN, compare_runs(baseline, RUN))
    assert page.inner_text("h1") == "1 of 5 builds regressed"
    assert "retired 1.0" in page.text_content("#baseline details")
    page.click(".group.regressed")
    page.click(".build > summary")
    assert listed(page) == ["omega"]
    assert "root: bullseye -> bookworm" in page.inner_text(".history")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_it_follows_the_system_theme_until_told_otherwise(show, scheme):
    page = show(RUN)
    page.emulate_media(color_scheme=scheme)
    is_dark = "() => getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0] < 128"
    assert page.evaluate(is_dark) == (scheme == "dark")
    page.click("#theme")
    assert page.evaluate(is_dark) != (scheme == "dark")


def test_hostile_text_stays_text(show):
    def report(text):
        run = Run((saturated_result(text),), (Rejected(text, text),))
        earlier = make_result(log=text, package=text, version=text)
        page = show(run, compare_runs(Run((earlier, replace(earlier, version="0"))), run))
        page.wait_for_selector(".body")
        page.click(".cause")
        return page, page.evaluate("() => [...document.querySelectorAll('*')].map((node) => node.tagName)")

    _, harmless_tags = report("two\r\nplain\u2028lines")
    page, tags = report(HOSTILE)
    assert set(tags) == set(harmless_tags)
    assert page.locator(".build").count() == 1
    assert page.text_content(".diff .text.left").startswith(MARKUP + r"\x1b[2J")
    assert SECRET not in page.content()
    assert page.evaluate("() => document.documentElement.scrollWidth <= innerWidth")


def test_the_policy_refuses_a_script_that_is_not_ours(tab, tmp_path):
    path = tmp_path / "report.html"
    path.write_text(html.render(RUN).replace("</main>", "</main><script>document.title = 'ran'</script>"), "utf-8")
    tab.goto(path.as_uri())
    assert tab.title().startswith("wheel-replay")
    assert len(listed(tab)) == 5


def test_a_run_without_builds(show):
    page = show(Run((), (Rejected("notes.txt", "no pip log"),)))
    assert page.inner_text("h1") == "No build was replayed"
    assert "notes.txt: no pip log" in page.inner_text("#rejected")


def test_five_thousand_builds_are_drawn_a_hundred_at_a_time(show):
    verdicts = list(MEANINGS)
    page = show(Run(tuple(make_result(verdicts[n % 6], f"package-{n}") for n in range(5000))))
    assert (len(listed(page)), page.inner_text("#shown")) == (100, "5,000 builds")
    page.click("#more")
    assert len(listed(page)) == 200
    page.fill("#search", "package-4999")
    assert listed(page) == ["package-4999"]
