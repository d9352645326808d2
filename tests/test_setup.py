"""run.py's environment, and libraries that have no build for the running Python."""

import subprocess
import sys
import tomllib
from types import SimpleNamespace

import pytest
from packaging.requirements import Requirement

import run
from tests.examples import ROOT
from tossup.common import extras
from tossup.common.errors import TossupError


@pytest.fixture
def environment(tmp_path, monkeypatch):
    directory = tmp_path / ".venv"
    monkeypatch.setattr(run, "PYTHON", directory / run.PYTHON.relative_to(run.ENVIRONMENT))
    monkeypatch.setattr(run, "ENVIRONMENT", directory)
    monkeypatch.setattr(run.venv.EnvBuilder, "_setup_pip", lambda *_: None)
    return directory


@pytest.mark.parametrize(("version", "is_kept"), [("3.11.7", False), (sys.version.split()[0], True)])
def test_environment_is_replaced_only_for_another_python(version, is_kept, environment):
    environment.mkdir()
    (environment / "pyvenv.cfg").write_text(f"version = {version}\n", "utf-8")
    (environment / "installed-0-test").touch()
    run.create_environment()
    assert (environment / "installed-0-test").exists() == is_kept
    assert subprocess.check_output([run.PYTHON, "-V"], text=True).split()[1] == sys.version.split()[0]


def test_failed_install_shows_cause_and_is_not_recorded(environment, capfd):
    run.create_environment()  # has no pip
    with pytest.raises(SystemExit, match="exit status 1"):
        run.install_package("test")
    assert "No module named pip" in capfd.readouterr().err
    assert not any(environment.glob("installed-*"))


@pytest.mark.parametrize(("version", "is_supported"), [((3, 14), True), ((3, 15), False)])
def test_missing_catboost_error_and_marker_agree(version, is_supported, monkeypatch):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    requirements = {item.name: item for item in map(Requirement, project["optional-dependencies"]["recipes"])}
    assert requirements["catboost"].marker.evaluate({"python_version": f"3.{version[1]}"}) == is_supported

    monkeypatch.setattr(extras, "find_spec", lambda module: None)
    monkeypatch.setattr(extras, "_format_install_command", lambda extra: "pip install")
    monkeypatch.setattr(extras, "sys", SimpleNamespace(version_info=version))
    with pytest.raises(TossupError) as raised:
        extras.require_extra("recipes", "This recipe", "lightgbm", "catboost")
    assert isinstance(raised.value, extras.UnsupportedPythonError) != is_supported
