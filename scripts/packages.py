"""The browser's Python packages and standard library: downloaded, trimmed and byte-compiled."""

import hashlib
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

SCRIPTS = Path(__file__).resolve().parent
ROOT = SCRIPTS.parent
WEB = ROOT / "web"
PYODIDE = WEB / "node_modules" / "pyodide"
CACHE = ROOT / ".cache" / "runtime"
STDLIB = "python_stdlib.zip"
TARGET = ("--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14")

UNUSED = re.compile(
    r"""
      .*/tests/ | .*\.(pyi|pxd|pyx|h|a|pc|ini|rst)$ | .*/$ | .*\.dist-info/RECORD
    | numpy/(f2py|_pyinstaller|random/_examples|_core/include)/
    | numpy/_core/_(multiarray|operand_flag|rational|reduction_loop|struct_ufunc|umath)_tests
    | numpy/(_configtool|conftest|testing/print_coercion_tables)\.py
    # Only NumPy's own tests use it. `numpy.linalg` has its LAPACK in _umath_linalg.
    | numpy/linalg/lapack_lite
    # Only an entry point loads this, and the browser has none.
    | _hypothesis_pytestplugin\.py
    # pytest imports these few parts of Pygments, to colour a terminal.
    | pygments/lexers/(?!(__init__|_mapping|diff|python)\.py)
    | pygments/(styles|formatters)/(?!(__init__|_mapping|terminal)\.py)
    | hypothesis/extra/(?!(__init__|_array_helpers|numpy)\.py)
    | pyflakes/(?!(__init__|checker|messages)\.py)
    """,
    re.VERBOSE,
)


def compiled_archives() -> Path:
    """A folder with the compiled standard library and `wheels/`, and `hypothesis/`, its tables. Cached."""
    inputs = [
        SCRIPTS / "browser.lock",
        SCRIPTS / "compiler.lock",
        SCRIPTS / "py_compile.mjs",
        SCRIPTS / "unicode_tables.mjs",
        Path(__file__),
        PYODIDE / STDLIB,
    ]
    folder = CACHE / hashlib.sha256(b"".join(path.read_bytes() for path in inputs)).hexdigest()[:16]
    if not folder.exists():
        shutil.rmtree(CACHE, ignore_errors=True)
        CACHE.mkdir(parents=True)
        with TemporaryDirectory(dir=CACHE) as work:
            _compile(Path(work)).rename(folder)
    return folder


def _compile(work: Path) -> Path:
    print("Downloading and byte-compiling the browser's Python; this takes about a minute, once.", flush=True)
    compiler = download("compiler.lock", work / "compiler")
    archives = work / "archives"
    archives.mkdir()
    # The standard library loses its docstrings, which weigh half a megabyte. NumPy's stay, for `help`.
    shutil.copy(PYODIDE / STDLIB, archives)
    subprocess.run(["node", SCRIPTS / "py_compile.mjs", compiler, archives, "2"], check=True)
    wheels = archives / "wheels"
    wheels.mkdir()
    for wheel in download("browser.lock", work / "wheels").iterdir():
        _trim(wheel, wheels / wheel.name)
    subprocess.run(["node", SCRIPTS / "py_compile.mjs", compiler, wheels, "0"], check=True)
    (archives / "hypothesis").mkdir()
    subprocess.run(["node", SCRIPTS / "unicode_tables.mjs", wheels, archives / "hypothesis"], check=True)
    return archives


def download(lock: str, folder: Path) -> Path:
    options = ["--quiet", "--no-deps", "--only-binary=:all:", "--ignore-requires-python", *TARGET]
    files = ["--require-hashes", "--requirement", str(SCRIPTS / lock), "--dest", str(folder)]
    subprocess.run([sys.executable, "-m", "pip", "download", *options, *files], check=True)
    return folder


def _trim(wheel: Path, trimmed: Path) -> None:
    with zipfile.ZipFile(wheel) as source, zipfile.ZipFile(trimmed, "w") as target:
        for name in source.namelist():
            if not UNUSED.match(name):
                target.writestr(name, source.read(name))
