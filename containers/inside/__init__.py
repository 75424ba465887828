"""What runs inside the container, as the package `_wheel_replay`, on Python 3.4 and newer."""

WORK = "/tmp/.replay"
INBOX = WORK + "/in"
OUTBOX = WORK + "/out"
LOG = WORK + "/pip.log"
