"""Runs tools/build_modules.py whenever a wheel is built, be it an editable one."""

import subprocess
import sys
from tempfile import TemporaryDirectory

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class ModulesHook(BuildHookInterface):
    def initialize(self, version, build_data):
        # An editable install runs from the checkout. Any other build leaves the checkout alone.
        self._scratch = TemporaryDirectory()
        # With -m the checkout is on the path. pip would drop it from PYTHONPATH at a reinstall.
        command = [sys.executable, "-B", "-m", "tools.build_modules"]
        if version != "editable":
            command += ["--into", self._scratch.name]
            build_data["force_include"][self._scratch.name] = "retrovm/native/built"
        subprocess.run(command, cwd=self.root, check=True)

    def finalize(self, version, build_data, artifact_path):
        self._scratch.cleanup()
