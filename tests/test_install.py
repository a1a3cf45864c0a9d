"""The package as users get it."""

import os
import shutil
import subprocess
import sys
import tomllib
import zipfile

import pytest
from helpers import ROOT
from packaging.requirements import Requirement

PACKAGES = ("builder", "cli", "dataset_card", "eval", "harvest", "mixture", "release", "tokenizer")


def shipped_files():
    files = (file for package in PACKAGES for file in (ROOT / package).rglob("*") if file.is_file())
    return {file.relative_to(ROOT).as_posix() for file in files if "__pycache__" not in file.parts}


@pytest.fixture
def project(tmp_path):
    for name in (*shipped_files(), "__init__.py", "somaliweb_v1.py", "pyproject.toml", "README.md", "LICENSE"):
        (tmp_path / "project" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, tmp_path / "project" / name)
    return tmp_path / "project"


def wheel_of(project):
    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=project, check=True, capture_output=True)
    return next(project.glob("dist/*.whl"))


def new_environment(folder, environment, *requirements):
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    subprocess.run([folder / "bin" / "pip", "install", "-q", *requirements], check=True, env=environment)
    return folder / "bin"


def test_the_wheel_holds_every_module_recipe_and_template(project):
    names = {name for name in zipfile.ZipFile(wheel_of(project)).namelist() if ".dist-info" not in name}
    assert names == {"somaliweb_v1.py"} | {
        f"somaliweb/{n}" for n in (*shipped_files(), "__init__.py", "somaliweb_v1.py")
    }


@pytest.mark.parametrize(("system", "machine"), [("linux", "x86_64"), ("darwin", "arm64"), ("darwin", "x86_64")])
def test_each_platform_has_one_pin_that_meets_each_requirement(system, machine):
    def applying(lines):
        platform = {"sys_platform": system, "platform_machine": machine}
        return [need for need in map(Requirement, lines) if not need.marker or need.marker.evaluate(platform)]

    pins = applying(line for line in (ROOT / "constraints.txt").read_text().splitlines() if not line.startswith("#"))
    for need in applying(tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]):
        ((pin,),) = (pin.specifier for pin in pins if pin.name.lower() == need.name)
        assert pin.version in need.specifier, need


@pytest.mark.slow
@pytest.mark.parametrize("route", ["wheel", "git"])
def test_installed_it_builds_the_demo_beside_a_users_own_modules(route, project, tmp_path, installer_environment):
    if route == "git":
        for command in (
            ["init"],
            ["add", "."],
            ["-c", "user.name=test", "-c", "user.email=t@example.com", "commit", "-m."],
        ):
            subprocess.run(["git", *command], cwd=project, check=True, capture_output=True)
    requirement = wheel_of(project) if route == "wheel" else f"git+file://{project}"
    scripts = new_environment(tmp_path / "venv", installer_environment, requirement)
    for name in ("eval.py", "tokenizer.py"):
        (tmp_path / name).write_text("raise SystemExit('the wrong module')")
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    subprocess.run([scripts / "somaliweb", "demo", "--out", "out"], cwd=tmp_path, env=environment, check=True)
    subprocess.run([scripts / "somaliweb", "verify", "out/release"], cwd=tmp_path, env=environment, check=True)
    subprocess.run([scripts / "python", "-c", "import somaliweb_v1"], cwd=tmp_path, check=True)
    subprocess.run([scripts / "python", "-m", "pip", "uninstall", "-qy", "somaliweb"], check=True)
    assert list(scripts.parent.glob("lib/*/site-packages/somaliweb")) == []  # it would hide an editable install


@pytest.fixture
def transformers_4(tmp_path, installer_environment):
    """A Python that has it."""
    return new_environment(tmp_path / "venv", installer_environment, "transformers==4.57.*", "jinja2") / "python"


@pytest.mark.slow
def test_transformers_4_loads_the_tokenizer(demo, transformers_4):
    code = f"""
from transformers import AutoTokenizer
tokenizer = AutoTokenizer.from_pretrained({str(demo / "release" / "tokenizer")!r})
long, short = tokenizer(["Soomaaliya <eos> waa dal", "Geel"], padding=True)["input_ids"]
assert len(long) == len(short) and short[-1] == tokenizer.pad_token_id and tokenizer.eos_token_id in long
"""
    subprocess.run([transformers_4, "-c", code], check=True)
