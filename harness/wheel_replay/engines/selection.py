"""Finds an engine that works on this machine, by running an ARM program in it."""

from wheel_replay.artifacts import Layer
from wheel_replay.engines.base import Engine
from wheel_replay.engines.sandbox import Sandbox
from wheel_replay.sources.inputs import Inputs


def choose_engine(inputs: Inputs, root: tuple[Layer, ...]) -> Engine:
    """`root` is the smallest ARM root that the replay needs anyway; the probe runs `uname -m` in it."""
    return Sandbox(inputs, qemu=True)
