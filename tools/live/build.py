"""Build what runs cells in the page, into `_build/runtime/live`: `python -m tools.live.build`.

That is the scripts in `web/`, Pyodide, and two archives of bytecode. Importing sympy from source
would take longer than all the rest.
"""

import json
import re
import shutil
import subprocess
import sys
import zipfile
from hashlib import sha256
from importlib.metadata import Distribution, distributions
from pathlib import Path
from tempfile import TemporaryDirectory

from ..book.catalogue import ROOT
from .citable import citable

WEB = ROOT / "web"
FOLDER = Path("_build/runtime/live")
PLATFORM = ["--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14"]
PYODIDE = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json"]
# Not f2py: `from numpy import *` loads it, and sympy's lambdify does that.
UNUSED = ["tests", "benchmarks", "include", "bin", "share", "libz3.so.*", "*.pyi", "*.a"]
SHIPPED = "__init__ book/__init__ book/needed_code live/__init__ live/failures live/runner".split()
SHIPPED += ["book/formula_pieces", "book/proof_layout"]
NOTICE = re.compile("licen[cs]e|copying|notice", re.IGNORECASE)


def _run(*command: str | Path) -> None:
    subprocess.run(command, cwd=WEB, check=True)


def _archive(source: Path, target: Path) -> None:
    """Compile the folder `source`, and pack all of it but the Python source."""
    _run("node", "compile.js", source)
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in sorted(source.rglob("*")):
            if path.is_file() and path.suffix != ".py":
                archive.write(path, path.relative_to(source))


def libraries() -> Path:
    """Return the archive of numpy, sympy and Z3, which is kept until its recipe changes."""
    recipe = [WEB / "requirements.txt", WEB / "package.json", WEB / "compile.js", Path(__file__)]
    edition = sha256(b"".join(path.read_bytes() for path in recipe)).hexdigest()[:16]
    if not (kept := ROOT / "_build" / "libraries" / f"{edition}.zip").exists():
        with TemporaryDirectory() as scratch:
            whole, used, packed = (Path(scratch, name) for name in ("whole", "used", "packed.zip"))
            pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-compile", "--no-deps"]
            pip += [*PLATFORM, "--ignore-requires-python"]
            _run(*pip, "--target", whole, "-r", "requirements.txt")
            shutil.copytree(whole, used, ignore=shutil.ignore_patterns(*UNUSED))
            _archive(used, packed)
            shutil.rmtree(kept.parent, ignore_errors=True)
            kept.parent.mkdir(parents=True)
            shutil.move(packed, kept)
    return kept


def book(target: Path) -> None:
    with TemporaryDirectory() as scratch:
        shipped = [Path("tools", f"{name}.py") for name in SHIPPED]
        for path in [*shipped, *(p.relative_to(ROOT) for p in ROOT.glob("regretbook/**/*.py"))]:
            Path(scratch, path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / path, Path(scratch, path))
        _archive(Path(scratch), target)


def licence_of(package: Distribution) -> str:
    """Return every notice in a Python package's metadata."""
    files = [file for file in package.files or [] if file.parts[0].endswith(".dist-info")]
    texts = (f.read_text(encoding="utf-8") for f in files if NOTICE.search(f.name))
    return "\n\n".join(texts)


def licences(archive: Path) -> dict[str, str]:
    """Return the notices that the scripts and the libraries carry, by name. Some carry none."""
    lock = json.loads((WEB / "package-lock.json").read_text(encoding="utf-8"))["packages"]
    found = {x.name: licence_of(x) for x in distributions(path=[str(archive)])}
    for folder, package in lock.items():
        if folder and not package.get("dev"):
            files = sorted(path for path in (WEB / folder).iterdir() if NOTICE.search(path.name))
            texts = (path.read_text(encoding="utf-8") for path in files)
            found[folder.rpartition("node_modules/")[2]] = "\n\n".join(texts)
    return found


def scripts(folder: Path) -> None:
    names = WEB / "node_modules" / "citable.json"  # The bundle's name is a hash of this path too.
    names.write_text(json.dumps(citable()), encoding="utf-8")
    bundle = ["--bundle", "--splitting", "--minify", "--format=esm", "--log-level=warning"]
    bundle += [f"--alias:citable={names}", f"--outdir={folder}"]
    _run("npx", "esbuild", "live.js", "work.js", "worker.js", "live.css", *bundle)


def build(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    _run("npm", "ci", "--silent")
    scripts(folder)
    for name in [*PYODIDE, "python_stdlib.zip"]:
        # A browser runs a module only if it is served as a script, and nginx knows no `.mjs`.
        shutil.copy(WEB / "node_modules" / "pyodide" / name, folder / name.replace(".mjs", ".js"))
    shutil.copy(libraries(), folder / "libraries.zip")
    book(folder / "book.zip")
    (folder / "licences.json").write_text(json.dumps(licences(libraries())), encoding="utf-8")
    sizes = {path.name: path.stat().st_size for path in folder.iterdir()}
    (folder / "sizes.json").write_text(json.dumps(sizes), encoding="utf-8")


if __name__ == "__main__":
    build(ROOT / FOLDER)
