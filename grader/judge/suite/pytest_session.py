"""Starts pytest with no terminal, no cache and none of the plugins that happen to be installed."""

import sys
from collections.abc import Collection

import pytest
from _pytest.config import _prepareconfig

_UNUSED_PLUGINS = (
    "cacheprovider capture debugging doctest faulthandler junitxml legacypath logging pastebin stepwise "
    "subtests terminal threadexception unraisableexception warnings"
)


def start_session(options: list[str], plugin: object, keep: Collection[str] = ()) -> pytest.Session:
    """Leaves `sys.meta_path` as it was, without the hook that rewrites assertions."""
    unused = [f"-pno:{name}" for name in _UNUSED_PLUGINS.split() if name not in keep]
    finders = list(sys.meta_path)
    try:
        config = _prepareconfig(["--disable-plugin-autoload", "--noconftest", *unused, *options], [plugin])
        session = pytest.Session.from_config(config)
        config._do_configure()
        config.hook.pytest_sessionstart(session=session)
        return session
    finally:
        sys.meta_path[:] = finders


def collect_files(session: pytest.Session) -> list[pytest.Item | pytest.Collector]:
    """Collect the files that the options name, with their assertions rewritten."""
    hook = session.config.pluginmanager.rewrite_hook
    sys.meta_path.insert(0, hook)  # type: ignore[arg-type]
    try:
        return list(session.perform_collect())
    finally:
        sys.meta_path.remove(hook)  # type: ignore[arg-type]
