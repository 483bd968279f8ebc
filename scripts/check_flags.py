"""Run every stock classifier with each of its flags, and list those that fail on the bundled release alone.

python scripts/check_flags.py arff_samples/kilns.arff
"""

import sys

from wekabridge import WekabridgeError, compare, read_data
from wekabridge.jvm import hazards, runtime
from wekabridge.jvm.java import filters as java_filters
from wekabridge.jvm.release import BUNDLED_VERSION, Scheme, find_release

EARLIER = "3.8.6"


def failure(data: object, scheme: str, release: str) -> str | None:
    try:
        return compare(data, f"weka:{scheme}", weka=release, folds=2, timeout=60).results[0].error
    except WekabridgeError as error:
        return str(error)


def main(path: str) -> None:
    data, release = read_data(path), find_release()
    for name in sorted(release.class_names):
        if not (name.startswith("weka.classifiers.") and name.count(".") == 3) or hazards.NEVER.search(name):
            continue
        if failure(data, name, BUNDLED_VERSION) and failure(data, name, EARLIER):
            continue
        flags = runtime.call(java_filters.flags, Scheme(name, (), release.classpath(name)))
        for scheme in [name, *(f"{name} {flag}" for flag, takes_value in flags.items() if not takes_value)]:
            if (error := failure(data, scheme, BUNDLED_VERSION)) and not failure(data, scheme, EARLIER):
                print(f"{scheme}: {error}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
