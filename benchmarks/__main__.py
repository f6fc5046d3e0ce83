"""The benchmarks' one entry point. In a clone: python -m benchmarks [NAME [ARGUMENT...]]

Without a name it lists them. Those on real data find it through WIKISENSE_DATA.
"""

import ast
import runpy
import sys
from pathlib import Path

FOLDER = Path(__file__).parent


def summaries() -> dict[str, str]:
    """Each benchmark's name, such as "search.speed", and the first line of its docstring."""
    found = {}
    for path in sorted(FOLDER.rglob("[!_]*.py")):
        source = path.read_text("utf-8")
        if '__name__ == "__main__"' in source:
            name = ".".join(path.relative_to(FOLDER).with_suffix("").parts)
            found[name] = (ast.get_docstring(ast.parse(source)) or "").partition("\n")[0]
    return found


def main() -> None:
    known = summaries()
    if len(sys.argv) == 1 or sys.argv[1] in ("-h", "--help"):
        print(__doc__, *(f"{name:34}{summary}" for name, summary in known.items()), sep="\n")
        return
    name = sys.argv.pop(1)
    if name not in known:
        sys.exit(f"There is no benchmark {name!r}. `python -m benchmarks` lists them.")
    runpy.run_module(f"benchmarks.{name}", run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    main()
