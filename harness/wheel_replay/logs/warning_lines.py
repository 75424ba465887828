"""The line of setuptools' source that a well-known warning names, which moves from release to release."""

from collections.abc import Iterator
from itertools import islice

from wheel_replay.logs.transcript import Transcript

# File and words of the warning, to LINE:FROM-BEFORE: from the first release with that line to the one after the last.
# A call of several lines is FIRST/LAST. Python up to 3.7 names its last line, and later ones its first.
WARNING_LINES = {
    ("command/install.py", "setup.py install is deprecated"): ("34/37:58.3-67.7 "),
    ("_distutils/cmd.py", "setup.py install is deprecated"): ("66:67.7-75.7 79:75.7-76.0 90:76.0- "),
    ("dist.py", "UserWarning: Normalizing"): (
        "330/333:33.0-34.3.3 331/334:34.3.3-36.0 333/336:36.0-36.2 338/341:36.2.1-36.4 344/347:36.7-38.0 "
        "346/349:38.0-38.3 348/351:36.4-36.7 349/352:36.2-36.2.1 352/355:38.3-38.6 363/366:38.6-38.7 "
        "385/388:39.1-39.2 387/390:38.7-39.0.1 394/397:39.0.1-39.1 395/398:39.2-40.6 450/453:46.0-46.1 "
        "452:50.0-51.3 454:46.1-49.0 458:49.0-50.0 459:51.3-51.3.2 461:51.3.2-54.1.2 463:54.1.2-56.1 "
        "467/470:40.6-40.7 469:56.2-57.0 469/472:41.0-41.1 471/474:41.1-41.3 472/475:40.7-42.0 473/476:42.0-46.0 "
        "480:58.0-58.0.2 484:57.0-58.0.3 487:58.0.3-59.5 490:56.1-59.6 493:59.6-60.6 501:60.6-60.8 502:60.8-60.9 "
        "505:60.9-60.10 506:60.10-61.0 511:61.0-61.2 516:61.2-62.2 526:62.2-62.3 529:65.6.1-66.1 530:63.0-65.6.1 "
        "531:62.3-63.0 534:66.1-67.3 547:67.3-67.7 "
    ),
    ("dist.py", "UserWarning: Usage of dash-separated"): (
        "633/636:54.1-54.1.1 634/637:54.1.1-54.1.2 642/645:54.1.2-56.1 648/651:56.2-57.0 669/672:56.1-56.2 "
        "691/694:57.0-57.1 697/700:57.1-58.0 710/713:58.0-58.0.2 714/717:58.0.2-58.0.3 717/720:58.0.3-59.5 "
        "720/723:59.5-59.6 723/726:59.6-60.6 731/734:60.6-60.8 732/735:60.8-60.9 738/741:60.9-60.10 "
        "739/742:60.10-61.0 744/747:61.0-61.2 757/760:61.2-62.2 767/770:62.2-62.3 770/773:65.6.1-66.1 "
        "771/774:63.0-65.6.1 772/775:62.3-63.0 775/778:66.1-67.3 788/791:67.3-67.7 "
    ),
    ("dist.py", "SetuptoolsDeprecationWarning: Invalid dash-separated"): (
        "447:72.0-73.0 450:73.0-74.0 452:74.0-75.2 458:71.0.4-72.0 472:69.0-69.2 476:69.2-71.0.4 478:70.1-70.2 "
        "487:75.7-75.8 488:75.4-75.7 491:75.2-75.3 493:75.8-77.0 495:75.3-75.4 498:68.2.1-69.0 510:68.2-68.2.1 "
        "589:77.0-77.0.3 598:77.0.3-78.0 599:78.0- 601:80.3-80.7 744:68.1-68.2 745:68.0-68.1 754:67.7-67.7.1 "
        "755:67.7.1-68.0 "
    ),
    ("dist.py", "License classifiers are deprecated"): (
        "739:78.0-78.0.2 751:77.0-77.0.3 759:78.0.2-80.10 760:77.0.3-78.0 761:80.3-80.7 765:80.10- "
    ),
    ("_distutils/dist.py", "Unknown distribution option"): (
        "257:62.4-63.3 260:74.0-74.1 261:74.1-75.7 262:63.3-65.4 264:65.4-65.6 265:65.6-69.4 266:69.4-70.2 "
        "268:70.2-74.0 270:75.7-76.0 275:48.0-62.4 287:81.0-83.0 288:83.0-84.0 289:76.0-81.0 318:84.0- "
    ),
    ("installer.py", "setuptools.installer is deprecated"): ("27/30:59.1-67.3 "),
}

# Debian patches its own setuptools, which moves the lines.
_WARNING = (
    r"setuptools(?<!/usr/lib/python3/dist-packages/setuptools)[/\\]([\w/\\]{1,40}\.py):(\d+): (\w*Warning: .{0,80})"
)
_MAX_WARNINGS = 50


def warning_clues(output: Transcript, python: str | None) -> Iterator[tuple[str, int]]:
    seen = {match.groups(): match[0] for match in output.matches("Warning: ", _WARNING)}
    for (path, number, message), text in islice(seen.items(), _MAX_WARNINGS):
        for (file, words), cells in WARNING_LINES.items():
            if file == path.replace("\\", "/") and words in message:
                spans = [span for span, lines in _cells(cells) if number in _named(lines, python)]
                # Without the Python version two ranges can fit, and then the line says too little.
                if len(spans) == 1:
                    yield spans[0], output.line_of(text) or 0


def _cells(cells: str) -> Iterator[tuple[str, list[str]]]:
    for cell in cells.split():
        lines, _, span = cell.partition(":")
        first, _, beyond = span.partition("-")
        yield f">={first},<{beyond}" if beyond else f">={first}", lines.split("/")


def _named(lines: list[str], python: str | None) -> list[str]:
    if python is None:
        return lines
    return lines[-1:] if tuple(map(int, python.split("."))) <= (3, 7) else lines[:1]
