"""Result values for tests. None of them comes from a replay."""

from dataclasses import replace

from wheel_replay.options import Pins
from wheel_replay.result import Deviation, Difference, DiffRow, Environment, KeptWheel, PhaseTime, Result
from wheel_replay.spec import Failure, LoggedWheel

SHA256 = "5f" * 32
ENVIRONMENT = Environment(
    engine="sandbox",
    python="3.11",
    emulated=True,
    tools={"pip": "24.0", "setuptools": "69.5.1", "wheel": "0.43.0"},
    root="bookworm",
)
_ERROR = "src/tone.c:3:10: fatal error: sound.h: No such file or directory"
FAILURE = Failure(
    "missing-header",
    "sound.h",
    41,
    "wheel",
    lines=(_ERROR,),
    context=((40, "gcc -c src/tone.c"), (41, _ERROR), (42, "compilation terminated.")),
    remedy="sudo apt install libsound-dev",
)
# Markup of every report's language, then what moves a terminal's cursor, reorders text or breaks XML.
MARKUP = "</script><img src=x onerror=alert(1)><!-- ]]> &amp; `` [a](https://bait.example) | **b** @team {{7*7}}"
CONTROLS = "\x1b[2J\x1b]0;title\x07\x00\x08\r\n\x9b\u202e\u2028\ufffe\udc80"
SECRET = "hunter2"
HOSTILE = f"{MARKUP}{CONTROLS}# heading https://user:{SECRET}@pypi.example/simple"


def make_result(verdict="identical", package="demo", version="1.0", **fields):
    """A result whose other fields fit its verdict. `fields` override them."""
    filename = f"{package}-{version}-py3-none-any.whl"
    ran = {
        "environment": ENVIRONMENT,
        "replay_log": f"out/{package}/replay.log",
        "phases": (PhaseTime("collect", 2.0, 0.1), PhaseTime("wheel", 6.5, 0.4)),
        "builds": 1,
        "seconds": 0.6,
    }
    built = {
        **ran,
        "logged_outcome": "success",
        "outcome": "success",
        "files_agree": True,
        "logged_wheel": LoggedWheel(filename, 1234, SHA256),
        "wheel": KeptWheel(f"out/{package}/{filename}", filename, 1234, SHA256),
    }
    failed = {**ran, "logged_outcome": "failure", "outcome": "failure", "logged_failure": FAILURE, "failure": FAILURE}
    times = Difference("member", "demo.py", "The member's time differs.", False, rule="member-times")
    lost_file = Difference("file", "demo/extra.py", "demo/extra.py is only in the log.", True)
    rows = (
        DiffRow("folded", None, None, count=40),
        DiffRow("same", "running build_py", "running build_py", 41, 12),
        DiffRow("removed", "adding 'demo/extra.py'", None, 42),
        DiffRow("changed", "gcc -O2 -c a.c", "gcc -O3 -c a.c", 43, 13),
    )
    rule, reason, typical = {
        "identical": (4, "The wheel has the logged size and sha256.", built),
        "equivalent": (5, "Only stamps differ.", {**built, "differences": (times,)}),
        "consistent": (7, "The log gives no hash; steps and files agree.", {**built, "logged_wheel": None}),
        "same-failure": (2, "Both builds lack sound.h.", failed),
        "different": (
            3,
            "The file lists differ.",
            {**built, "files_agree": False, "differences": (lost_file,), "log_diff": rows},
        ),
        "inconclusive": (1, "No engine works here.", {"logged_outcome": "success", "remedy": "Start Docker."}),
    }[verdict]
    log = f"logs/{package}-{version}.log"
    result = Result(log=log, package=package, version=version, verdict=verdict, rule=rule, reason=reason, **typical)
    return replace(result, **fields)


def saturated_result(text, verdict="different"):
    """A result with every field set, and with `text` in each one that holds free text."""
    failure = Failure("unknown", text, 7, "wheel", (text,), ((7, text),), text, (text,), text)
    return Result(
        log=text,
        package=text,
        version=text,
        verdict=verdict,
        rule=3,
        reason=text,
        remedy=text,
        wheel=KeptWheel(text, text, 1, text),
        logged_wheel=LoggedWheel(text, 2, text),
        replay_log=text,
        environment=Environment(
            engine=text,
            python=text,
            emulated=True,
            tools={text: text},
            root=text,
            compiler=text,
            added_packages=(text,),
            stand_ins=(text,),
        ),
        deviations=(Deviation(text, text, "hash"),),
        differences=(Difference(text, text, text, True, (text,), text), Difference("file", text, text, True)),
        files_agree=True,
        logged_outcome="failure",
        outcome="failure",
        logged_failure=failure,
        failure=failure,
        changes=(text,),
        restored=(text,),
        found=Pins(python=text, root=text, tools={text: text}, apt=(text,), hash_seed=0, clock=text, debian_date=text),
        log_diff=(DiffRow("changed", text, text, 1, 2), DiffRow("folded", text, None, count=3)),
        phases=(PhaseTime(text, 1.5, None),),
        builds=2,
        seconds=3.5,
        expected="identical",
    )
