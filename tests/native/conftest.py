import os
import subprocess
import sys

import pytest


@pytest.fixture
def python(tmp_path):
    """Runs a new interpreter in `tmp_path`, where it finds modules first, with these environment variables."""

    def run(*arguments, **variables):
        environment = os.environ | {"CONSIST_KERNELS": ""} | variables
        command = [sys.executable, *map(str, arguments)]
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=120)

    return run


@pytest.fixture
def solve(python, examples):
    """The command, on a net that needs kernels."""
    return lambda **variables: python("-m", "consist", "solve", examples / "seedlings.csv", "-k", "3", **variables)
