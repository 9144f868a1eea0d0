"""Update the imports of a problem sheet from an earlier release, so that it runs again.

`python -m regretbook.api.old_sheets SHEET.ipynb` writes `SHEET-updated.ipynb` beside it.
"""

import argparse
import json
import re
from pathlib import Path
from typing import Any

# Each import still binds the name that it did, so the rest of the sheet can stay as it is.
MOVED = {
    r"(bandits|episodic)\.(statements|notation)\b": r"\1.theory",
    r"(bandits|episodic) import statements as\b": r"\1 import theory as",
    r"episodic\.pac_statements\b": "episodic.theory.pac",
    r"episodic import pac_statements as\b": "episodic.theory import pac as",
}


def updated(code: str) -> str:
    for old, new in MOVED.items():
        code = re.sub(rf"\bfrom regretbook\.{old}", f"from regretbook.{new}", code)
    return code


def update(notebook: dict[str, Any]) -> None:
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell["source"] = updated("".join(cell["source"]))


def main() -> None:
    parser = argparse.ArgumentParser("python -m regretbook.api.old_sheets", description=__doc__)
    parser.add_argument("sheet", type=Path)
    sheet = parser.parse_args().sheet
    try:
        update(notebook := json.loads(sheet.read_bytes()))
        with sheet.with_stem(f"{sheet.stem}-updated").open("x", encoding="utf-8") as copy:
            json.dump(notebook, copy, indent=1)
    except OSError as error:
        parser.error(f"{error.filename}: {error.strerror}")
    except (ValueError, KeyError, TypeError):
        parser.error(f"{sheet} is not a Jupyter notebook")
    print("wrote", copy.name)


if __name__ == "__main__":
    main()
