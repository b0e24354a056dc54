from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings

from api.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.load_profile("seeded")


@dataclass(frozen=True)
class Outcome:
    status: int
    stdout: str
    stderr: str

    @property
    def refusal(self):
        """The message of a command that failed as it should: non-zero, with one line on stderr."""
        assert self.status != 0, self.stdout
        assert len(self.stderr.splitlines()) == 1, self.stderr
        return self.stderr


@pytest.fixture
def cli(capsys):
    """Runs `skyjudge` in this process: `cli("judge", path, "--play", play)`."""

    def run(*arguments):
        capsys.readouterr()
        status = main([str(argument) for argument in arguments])
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture(scope="session", autouse=True)
def private_user_folders(tmp_path_factory):
    """Keeps tests out of the user's own games, settings and power management."""
    with pytest.MonkeyPatch.context() as patch:
        for variable in ("XDG_DATA_HOME", "XDG_CONFIG_HOME"):
            patch.setenv(variable, str(tmp_path_factory.mktemp("user")))
        patch.setenv("WAKEPY_FAKE_SUCCESS", "1")
        yield
