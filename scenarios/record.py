"""Records the scenarios in this folder with plain pip, then pins and locks them: record.py [NAME...]"""

import subprocess
import sys
import tempfile
from pathlib import Path

from support.recording import Machine, record
from wheel_replay import load_settings

SCENARIOS = {
    "idna-flit": ("idna==3.7", Machine("3.11", time_zone="Europe/Berlin")),
    "six-setuptools": ("six==1.16.0", Machine("3.11", time_zone="Asia/Tokyo", umask=0o002)),
    "attrs-hatchling": ("attrs==23.2.0", Machine("3.13")),
    "smbus2-python37": ("smbus2==0.4.3", Machine("3.7", time_zone="Europe/London")),
    "wrapt-c": ("wrapt==1.16.0", Machine("3.11", time_zone="America/New_York")),
    "pyalsaaudio-missing-header": ("pyalsaaudio==0.10.0", Machine("3.11")),
}
LOCKED = {"wrapt-c"}  # its hash depends on the compiler's packages


def wheel_replay(*arguments):
    subprocess.run([sys.executable, "-m", "wheel_replay", *map(str, arguments)], check=True)


for name in sys.argv[1:] or SCENARIOS:
    folder = Path(__file__).parent / name
    with tempfile.TemporaryDirectory() as scratch:
        log = Path(scratch, "build.log")
        log.write_bytes(record(*SCENARIOS[name], load_settings()).log)
        wheel_replay("scenario", log, "--out", folder, "--force")
    if name in LOCKED:
        wheel_replay("lock", folder, "--update")
