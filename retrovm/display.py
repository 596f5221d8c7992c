"""The door to the picture."""

from retrovm.devices.screens import *  # noqa: F403
