"""Time wekabridge beside its peers: `benchmark.py CORPUS [NAME]...`. docs/benchmarks.md has the method."""

import importlib
import pkgutil
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

import benchmarks


def main(corpus: Path, names: list[str]) -> int:
    met = []
    for name in names or [module.name for module in pkgutil.iter_modules(benchmarks.__path__)]:
        print(f"\n## {name}", flush=True)
        met += importlib.import_module(f"benchmarks.{name}").run(corpus)
    print(f"\n{sum(met)} of {len(met)} targets met.")
    return not all(met)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), sys.argv[2:]) if len(sys.argv) > 1 else __doc__)
