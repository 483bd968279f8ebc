"""Compare every row of a corpus's weka_cli_results.tsv with wekabridge: `check_corpus.py CORPUS`."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from wekabridge import compare

from support.corpus_results import differences, expected_rows


def main(corpus: Path) -> int:
    rows, failures = expected_rows(corpus), 0
    for row in rows:
        (result,) = compare(corpus / row["data"], f"weka:{row['tree']}").results
        found = differences(row, result)
        failures += bool(found)
        print(row["data"], row["tree"], "; ".join(found) or "equal", flush=True)
    print(f"{len(rows) - failures} of {len(rows)} rows equal WEKA's command line.")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
