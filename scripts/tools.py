"""Finds the programs that the tests drive, and installs the missing ones: `python -m scripts.tools`."""

import os
import platform
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

PLAYWRIGHT_INSTALL = [sys.executable, "-m", "playwright", "install", "chromium"]


def chromium_path() -> str | None:
    """The Chromium that REPLAY_LAB_CHROMIUM names or that is on PATH; None means Playwright's own."""
    names = ("chromium", "chromium-browser", "google-chrome")
    return os.environ.get("REPLAY_LAB_CHROMIUM") or next(filter(None, map(shutil.which, names)), None)


def firefox_path() -> str | None:
    """The Firefox that REPLAY_LAB_FIREFOX names or that is on PATH."""
    return os.environ.get("REPLAY_LAB_FIREFOX") or shutil.which("firefox-esr") or shutil.which("firefox")


def webkit_driver_path() -> str | None:
    """WebKitGTK's WebDriver server. It knows where its own browser is."""
    return shutil.which("WebKitWebDriver")


def _has_chromium() -> bool:
    if chromium_path():
        return True
    with sync_playwright() as playwright:
        return Path(playwright.chromium.executable_path).exists()


def _has_postgresql() -> bool:
    return bool(shutil.which("initdb")) or any(Path("/usr/lib/postgresql").glob("*/bin/initdb"))


def _apt_install(package: str) -> bool:
    """Only as root: `make test` never asks for a password or uses sudo by itself."""
    if not shutil.which("apt-get") or os.geteuid() != 0:
        return False
    print(f"Installing {package}, which the tests need.", flush=True)
    subprocess.run(["apt-get", "update", "-qq"], check=False)
    command = ["apt-get", "install", "-y", "-qq", "--no-install-recommends", package]
    quiet = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
    return subprocess.run(command, env=quiet, stdout=subprocess.DEVNULL, check=False).returncode == 0


def _install_chromium() -> bool:
    # Ubuntu's package of that name is only a pointer to a snap.
    debian = shutil.which("apt-get") and platform.freedesktop_os_release()["ID"] == "debian"
    if debian and _apt_install("chromium"):
        return True
    return subprocess.run(PLAYWRIGHT_INSTALL, check=False).returncode == 0


def _install_firefox() -> bool:
    # Ubuntu has no such package, and its `firefox` is only a pointer to a snap.
    return _apt_install("firefox-esr")


def _install_webkit_driver() -> bool:
    # Newer releases of Debian and Ubuntu use the second name.
    return _apt_install("webkit2gtk-driver") or _apt_install("webkitgtk-webdriver")


def main() -> None:
    missing = []
    if not (_has_chromium() or _install_chromium()):
        missing.append(
            "The tests need Chromium. Run `sudo apt-get install chromium` or "
            f"`{shlex.join(PLAYWRIGHT_INSTALL)} --with-deps`, or name one in REPLAY_LAB_CHROMIUM."
        )
    if not (firefox_path() or _install_firefox()):
        missing.append(
            "The tests need Firefox. Run `sudo apt-get install firefox-esr`, "
            "or name one in REPLAY_LAB_FIREFOX."
        )
    if not (webkit_driver_path() or _install_webkit_driver()):
        missing.append(
            "The tests need WebKitGTK. Run `sudo apt-get install webkit2gtk-driver`, "
            "or put `WebKitWebDriver` on PATH."
        )
    if not (shutil.which("Xvfb") or _apt_install("xvfb")):
        missing.append("The tests need Xvfb, as a screen for WebKitGTK. Run `sudo apt-get install xvfb`.")
    if not (_has_postgresql() or _apt_install("postgresql")):
        missing.append(
            "The tests need PostgreSQL's programs. Run `sudo apt-get install postgresql` or "
            "`brew install postgresql`, or put `initdb` on PATH."
        )
    if missing:
        sys.exit("\n".join(missing))


if __name__ == "__main__":
    main()
