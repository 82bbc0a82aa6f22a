"""The build hook: compiles the kernels, and tags the wheel for this platform."""

import os
import subprocess
import sys
import sysconfig
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class KernelHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        subprocess.run([sys.executable, "-B", "-m", "consist.native.build"], cwd=self.root, check=True)
        # The machine code uses nothing of Python's, so one wheel serves every version of it.
        platform = sysconfig.get_platform().replace("universal2", os.uname().machine)
        build_data["tag"] = f"py3-none-{platform.replace('-', '_').replace('.', '_')}"
        build_data["pure_python"] = False
        build_data["artifacts"].append("/consist/native/objects/*.o")
