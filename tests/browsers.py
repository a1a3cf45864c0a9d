"""What a browser makes of a page. Each function gives the result of `measure.js` on it."""

import html
import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

MEASURE = Path(__file__).with_name("measure.js").read_text()


def in_chromium(page, width, scheme, _folder):
    from playwright.sync_api import sync_playwright

    program = _program("chromium", "chromium-browser", "google-chrome")
    flags = "gpu quic background-networking component-update sync"
    flags = ["--no-first-run", *(f"--disable-{name}" for name in flags.split())]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=flags, env=_without_proxies())
        tab = browser.new_page(viewport={"width": width, "height": 800}, color_scheme=scheme)
        tab.goto(page.as_uri())
        return tab.evaluate(f"({MEASURE})(window)")


def in_firefox(page, width, scheme, folder):
    """Playwright drives only its own build of Firefox. So the page goes in a frame, whose parent prints the result."""
    program = _program("firefox", "firefox-esr")
    preferences = {
        "browser.dom.window.dump.enabled": True,
        "network.dns.disabled": True,
        "network.proxy.type": 0,
    }
    (folder / "user.js").write_text("".join(f'user_pref("{k}", {json.dumps(v)});\n' for k, v in preferences.items()))
    content = html.escape(page.read_text("utf-8"))
    (parent := folder / "parent.html").write_text(
        f'<meta charset="utf-8"><iframe width={width} style="color-scheme: {scheme}" srcdoc="{content}"></iframe>'
        f'<script>onload = () => dump("\\nmeasured " + JSON.stringify(({MEASURE})(frames[0])) + "\\n")</script>',
        "utf-8",
    )
    command = [program, "--headless", "--profile", folder, "--screenshot", folder / "page.png", parent.as_uri()]
    printed = subprocess.check_output(command, env=_without_proxies(), encoding="utf-8", timeout=120)
    return json.loads(printed.partition("\nmeasured ")[2].partition("\n")[0])


def _program(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"no {names[0]} on PATH")


def _without_proxies():
    return {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
