"""Builds grader/static/runtime: Pyodide, its packages, the worker and the Node runner."""

import json
import subprocess
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import zstandard

from grader.runtimes.browser.bundle import BUILT, NODE_RUNNER
from grader.runtimes.browser.bundle_format import BUILT_LIST, SITE_PACKAGES, archive, content_name, packed
from scripts.notices import notices
from scripts.packages import PYODIDE, SCRIPTS, STDLIB, WEB, compiled_archives

SOURCE = WEB / "src" / "runtime"


def bundle_script(entry: Path) -> bytes:
    """A TypeScript module and all that it imports, as one JavaScript module."""
    with TemporaryDirectory() as folder:
        output = Path(folder, "script.js")
        subprocess.run(["node", SCRIPTS / "bundle.mjs", entry, output], check=True)
        return output.read_bytes()


def build_runtime(folder: Path) -> None:
    frame = (SOURCE / "browser" / "frame.html").read_bytes()
    # Without a name, every stack trace would spell out the data: address that the script came from.
    script = packed("worker", bundle_script(SOURCE / "worker" / "main.ts") + b"\n//# sourceURL=worker.js\n")
    wasm, *archives = _interpreter_and_packages()
    gzipped = dict([script, wasm, *archives])
    frame_name = content_name("frame", frame, ".html")
    licences = notices()
    notices_name = content_name("notices", licences, ".txt")
    listing = {
        "notices": notices_name,
        "frame": frame_name,
        "script": script[0],
        "wasm": wasm[0],
        "archives": [name for name, _ in archives],
        "bytes": sum(map(len, gzipped.values())),
    }
    files = {
        **gzipped,
        frame_name: frame,
        notices_name: licences,
        NODE_RUNNER: bundle_script(SOURCE / "node" / "main.ts"),
        BUILT_LIST: json.dumps(listing).encode(),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    for path in folder.iterdir():
        if path.name not in files:
            path.unlink()


def _interpreter_and_packages() -> list[tuple[str, bytes]]:
    compiled = compiled_archives()
    packages: dict[str, bytes] = {}
    for path in compiled.glob("wheels/*.whl"):
        with zipfile.ZipFile(path) as wheel:
            # Pyodide would list these in a JavaScript object, which no snapshot can hold.
            names = [name for name in wheel.namelist() if ".dist-info/" not in name]
            packages |= {f"{SITE_PACKAGES}/{name}": wheel.read(name) for name in names}
    for path in compiled.glob("hypothesis/unicode_data/*/*"):
        packages[f"lib/{path.relative_to(compiled).as_posix()}"] = path.read_bytes()
    contents = {
        "python": (PYODIDE / "pyodide.asm.wasm").read_bytes(),
        "stdlib": archive({"lib/python314.zip": (compiled / STDLIB).read_bytes()}),
        "packages": archive(packages),
    }
    with ThreadPoolExecutor() as threads:
        return list(threads.map(_packed_tightly, contents, contents.values()))


def _packed_tightly(name: str, content: bytes) -> tuple[str, bytes]:
    """Zstandard saves a quarter. The gzip around it stays for its checksum, which the browser verifies."""
    return packed(name, zstandard.compress(content, level=17))


if __name__ == "__main__":
    build_runtime(BUILT)
