from dataclasses import replace

from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from support.results import ENVIRONMENT, HOSTILE, SECRET, make_result, saturated_result
from wheel_replay.reports import markdown
from wheel_replay.reports.baseline import compare_runs
from wheel_replay.reports.run import Rejected, Run


def regressed(results, errors=()):
    run = Run(tuple(results), errors)
    baseline = Run(tuple(make_result(log=each.log, package=each.package, version=each.version) for each in results))
    return markdown.render(run, compare_runs(baseline, run))


def outside_code(text):
    """All that a renderer makes of the text, but for the contents of code."""
    tokens = MarkdownIt().enable("table").parse(text)
    flat = [child for token in tokens for child in token.children or [token]]
    return [(token.type, "" if token.type in ("code_inline", "fence") else token.content) for token in flat]


def test_failures_come_first():
    text = markdown.render(Run((make_result(package="good"), make_result("different", "bad"))))
    assert text.startswith("## wheel-replay: 1 of 2 builds did not pass\n")
    assert text.index("| **fail** | `bad 1.0` | different |") < text.index("| pass | `good 1.0` | identical |")
    assert "| 1 | `the file lists differ` | `bad` |" in text
    assert "demo/extra.py is only in the log." in text


def test_a_regression_stands_beside_its_environment():
    text = regressed([make_result("consistent", environment=replace(ENVIRONMENT, root="trixie"))])
    assert "1 of 1 build regressed" in text
    assert "| regressed | `demo 1.0` | identical -> consistent | `root: bookworm -> trixie` |" in text


def test_a_run_without_builds_does_not_read_as_a_pass():
    assert markdown.render(Run(())).startswith("## wheel-replay: No build was replayed")


@given(st.text("`|\\<>*_[]()!#@&$~ \n\tab", min_size=1, max_size=20))
@example(HOSTILE)
@example("\n```\n# out")
def test_a_logs_text_stays_in_code(text):
    def report(words):
        words = f"{words}."
        result = replace(saturated_result(words), remedy="x", differences=())
        return regressed([result], (Rejected(words, words),))

    assert outside_code(report(text)) == outside_code(report("plain"))
    assert SECRET not in report(text)


def test_the_largest_report_fits_a_comment():
    results = [saturated_result(f"{number}" + "\u65e5" * 150) for number in range(300)]
    text = regressed(results, tuple(Rejected(each.log, "no pip log") for each in results))
    assert 20_000 < len(text.encode()) < 65_536
    assert "300 of 300 builds regressed" in text
    assert "more, which the HTML and JSON reports hold" in text
