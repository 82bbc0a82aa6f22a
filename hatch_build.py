"""The build hook: compiles the kernels, and tags the wheel for this platform."""

import os
import subprocess
import sys
import sysconfig
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


def platform_tag() -> str:
    if sys.platform == "darwin":
        # Python's own platform may be universal2, or have a version such as 10.9 or 14.2 that no installer accepts.
        return f"macosx_11_0_{os.uname().machine}"
    return sysconfig.get_platform().replace("-", "_").replace(".", "_")


class KernelHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if os.name != "posix":
            raise SystemExit("consist runs on Linux and macOS; on Windows, use WSL")
        # With PYTHONSAFEPATH, -m would not look in the working folder. The rest is kept: pip isolates builds with it.
        environment = os.environ | {"PYTHONSAFEPATH": ""}
        command = [sys.executable, "-B", "-m", "consist.native.build"]
        subprocess.run(command, cwd=self.root, env=environment, check=True)
        # The machine code uses nothing of Python's, so one wheel serves every version of it.
        build_data["tag"] = f"py3-none-{platform_tag()}"
        build_data["pure_python"] = False
        build_data["artifacts"].append("/consist/native/objects/*.o")
