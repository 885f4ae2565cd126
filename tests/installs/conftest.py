"""Real installs outside the checkout, read-only, and run by a user other than root if possible."""

import os
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import pytest

from tutorium.explanation.backends import load_models

ROOT = Path(__file__).parents[2]
UV = Path(sys.executable).with_name("uv")
NOBODY = 65534


@dataclass
class Install:
    environment: Path
    home: Path
    models: Path
    user: int | None

    def options(self):
        variables = {
            "PATH": os.pathsep.join([str(self.environment / "bin"), os.defpath]),
            "HOME": str(self.home),
            "TUTORIUM_MODELS": str(self.models),
        }
        identity = {"user": self.user, "group": self.user, "extra_groups": []} if self.user else {}
        return {"cwd": self.home, "env": variables, "text": True, **identity}

    def run(self, *command):
        return subprocess.run(command, capture_output=True, **self.options())

    def add(self, *requirements):
        """Hard links would share the change of permissions with every other environment."""
        pip = [UV, "pip", "install", "--quiet", "--link-mode=copy", "--python", self.environment]
        subprocess.run(["chmod", "-R", "u+w", self.environment], check=True)
        subprocess.run([*pip, *requirements], check=True, cwd=self.home)
        subprocess.run(["chmod", "-R", "a+rX,a-w", self.environment], check=True)


def reachable_by_others(path):
    return all(folder.stat().st_mode & 0o001 for folder in Path(path).resolve().parents)


@pytest.fixture(scope="session")
def outside():
    """Unlike pytest's own temporary folders, this one is open to other users."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        load_models().save(folder / "models")
        subprocess.run(["chmod", "-R", "a+rX", folder], check=True)
        yield folder


@pytest.fixture(scope="session", params=["3.11-git", "3.11-wheel", "3.13-git", "3.13-wheel"])
def install(request, outside):
    version, origin = request.param.split("-")
    name, folder = f"python{version}", outside / request.param
    python = shutil.which(name, path=os.defpath) or shutil.which(name)
    assert python, f"these tests need {name} on PATH"
    (folder / "home").mkdir(parents=True)
    user = NOBODY if os.geteuid() == 0 and reachable_by_others(python) else None
    if user:
        os.chown(folder / "home", user, user)

    requirement = f"git+{ROOT.as_uri()}"
    if origin == "wheel":
        subprocess.run([UV, "build", "--quiet", "--wheel", "--out-dir", folder, ROOT], check=True)
        [requirement] = folder.glob("*.whl")
    subprocess.run([UV, "venv", "--quiet", "--python", python, folder / "venv"], check=True)
    made = Install(folder / "venv", folder / "home", outside / "models", user)
    made.add("--compile-bytecode", requirement)  # as pip does, so that the size is pip's
    return made
