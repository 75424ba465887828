"""Take a picture of an HTML report: `python tests/support/screenshot.py REPORT.html OUT.png`."""

import argparse
from pathlib import Path

from browser import chromium


def main():
    parser = argparse.ArgumentParser(description="Take a picture of an HTML report.")
    parser.add_argument("report", type=Path)
    parser.add_argument("picture", type=Path)
    parser.add_argument("--open", metavar="TEXT", help="unfold the first build whose row holds this text")
    parser.add_argument("--dark", action="store_true")
    parser.add_argument("--width", type=int, default=1280)
    parser.add_argument("--height", type=int, default=960)
    given = parser.parse_args()
    with chromium() as browser:
        size = {"width": given.width, "height": given.height}
        page = browser.new_page(viewport=size, color_scheme="dark" if given.dark else "light")
        page.goto(given.report.resolve().as_uri())
        if given.open:
            page.locator(".build > summary", has_text=given.open).first.dispatch_event("click")
            page.wait_for_selector(".build .body")
        page.screenshot(path=given.picture)


if __name__ == "__main__":
    main()
