"""Points every client at loopback before any of them is imported, and holds the shared builds."""

import atexit
import os
import shutil
import tempfile
import time
from pathlib import Path

import pytest
from hypothesis import settings
from loopback import TOKEN, XET, Loopback

USERS_ENVIRONMENT = dict(os.environ)
SERVER = Loopback()
HOME = Path(tempfile.mkdtemp(prefix="somaliweb-tests-"))
atexit.register(shutil.rmtree, HOME, ignore_errors=True)
for name in [name for name in os.environ if name.startswith(("HF_", "HUGGING", "OPENAI_", "SOMALIWEB_CATALOGUE"))]:
    del os.environ[name]
os.environ.update(
    HF_ENDPOINT=SERVER.url,
    HF_HOME=str(HOME / "huggingface"),
    HF_TOKEN=TOKEN,
    HF_HUB_DISABLE_XET="1",
    HF_HUB_DISABLE_TELEMETRY="1",
    HF_XET_TELEMETRY_ENABLED="0",
    HF_XET_DATA_DEFAULT_CAS_ENDPOINT=f"{SERVER.url}/xet",
    HF_UPDATE_DOWNLOAD_COUNTS="0",
    SOMALIWEB_CACHE=str(HOME / "downloads"),
)
# A request for any other host comes to loopback as well, where it is recorded and refused.
PROXIES = {"http_proxy": SERVER.url, "https_proxy": SERVER.url, "no_proxy": "127.0.0.1"}
USERS_PROXIES = {name: value for name, value in os.environ.items() if name.lower() in PROXIES}
os.environ.update(PROXIES | {name.upper(): value for name, value in PROXIES.items()})

pytest_plugins = ["upstream"]  # loaded after the lines above

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=200)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def server(monkeypatch, tmp_path):
    import datasets

    monkeypatch.setattr(datasets.config, "USE_PARQUET_EXPORT", False)
    monkeypatch.setenv("SOMALIWEB_CACHE", str(tmp_path / ".downloads"))
    SERVER.reset()
    yield SERVER
    assert not SERVER.seen("^CONNECT"), "a request left for a real host"


@pytest.fixture
def clock(server, monkeypatch):
    """Pauses take no time. They move `server.now` and the clients' clock."""

    def sleep(seconds):
        server.now += seconds

    monotonic = time.monotonic
    monkeypatch.setattr(time, "sleep", sleep)
    monkeypatch.setattr(time, "monotonic", lambda: monotonic() + server.now)


@pytest.fixture
def xet(server, monkeypatch, tmp_path):
    """Large files go through `hf_xet`, as they do for users, here and in child processes. The caches start empty."""
    from huggingface_hub import constants
    from huggingface_hub.utils._xet import abort_xet_session

    server.storage = XET
    for name, value in {"HF_HUB_DISABLE_XET": False, "HF_HUB_CACHE": str(tmp_path / ".hub")}.items():
        monkeypatch.setattr(constants, name, value)
        monkeypatch.setenv(name, str(value))
    monkeypatch.setenv("HF_XET_CACHE", str(tmp_path / ".xet"))
    monkeypatch.setenv("HF_XET_CLIENT_RETRY_BASE_DELAY", "1ms")  # its pauses are beyond the virtual clock
    yield
    abort_xet_session()  # the next one reads the settings anew


@pytest.fixture
def installer_environment():
    """The environment for pip, which may use the network."""
    return {name: value for name, value in os.environ.items() if name.lower() not in PROXIES} | USERS_PROXIES


@pytest.fixture(scope="session")
def users_environment():
    """For the slow tests that need a real model, from the user's own Hub."""
    return USERS_ENVIRONMENT


@pytest.fixture(scope="session")
def data():
    if not (folder := os.environ.get("SOMALIWEB_TEST_DATA")):
        pytest.skip("SOMALIWEB_TEST_DATA does not name a folder of real text")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def flores(data):
    return data / "sentences" / "flores200_dataset.tar.gz"


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    from helpers import run

    out = tmp_path_factory.mktemp("demo") / "out"
    run("demo", "--out", out)
    return out


@pytest.fixture(scope="session")
def real_build(data, flores, tmp_path_factory):
    """The real sample under the default recipe, built once for all test processes."""
    from filelock import FileLock
    from helpers import real_sample, run

    base = tmp_path_factory.getbasetemp()
    out = (base.parent if os.environ.get("PYTEST_XDIST_WORKER") else base) / "real"
    with FileLock(out.with_suffix(".lock")):
        if not (out / "run.json").exists():
            run("build", *real_sample(data), "--exclude", flores, "--out", out)
    return out
