from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick", derandomize=True, deadline=None, max_examples=60, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")

ROOT = Path(__file__).parent.parent


@pytest.fixture
def data():
    """Public files that are not part of the project."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public data files are not beside the checkout")
    return folder


@pytest.fixture
def write(tmp_path):
    """Saves text in which ` / ` separates lines."""

    def save(text, name="input.csv"):
        path = tmp_path / name
        path.write_bytes(text if isinstance(text, bytes) else (text.replace(" / ", "\n") + "\n").encode())
        return path

    return save


@pytest.fixture
def cli(capsys):
    """Runs a command in this process, and returns its exit code, output and messages."""
    from consist.cli.main import run

    def call(*arguments):
        code = run(list(map(str, arguments)))
        return code, *capsys.readouterr()

    return call


@pytest.fixture
def examples():
    return ROOT / "examples"
