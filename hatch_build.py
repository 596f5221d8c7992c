"""Runs tools/build_modules.py whenever a wheel is built, be it an editable one."""

import os
import subprocess
import sys
from tempfile import TemporaryDirectory

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class ModulesHook(BuildHookInterface):
    def initialize(self, version, build_data):
        # An editable install runs from the checkout. Any other build leaves the checkout alone.
        self._scratch = TemporaryDirectory()
        command = [sys.executable, "-B", "tools/build_modules.py"]
        if version != "editable":
            command += ["--into", self._scratch.name]
            build_data["force_include"][self._scratch.name] = "retrovm/native/built"
        # pip hands over the build's own dependencies in PYTHONPATH.
        path = os.pathsep.join([self.root, os.environ.get("PYTHONPATH", "")])
        subprocess.run(command, cwd=self.root, env=os.environ | {"PYTHONPATH": path}, check=True)

    def finalize(self, version, build_data, artifact_path):
        self._scratch.cleanup()
