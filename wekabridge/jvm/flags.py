"""The flags that the JVM starts with."""

import os
import re
import sys

from wekabridge.utils.threads import core_count

_FLAGS = [
    # Results must not depend on the user's language, time zone or installed WEKA packages.
    "-Duser.language=en -Duser.country=US -Duser.timezone=UTC -Dfile.encoding=UTF-8",
    # WEKA's switch for taking class names as they are. Otherwise every nested option scans all jars.
    "-Dweka.test.maventest=true",
    # The loops in java/loops.py would otherwise generate a class for every fold.
    "-Djava.lang.invoke.MethodHandle.CUSTOMIZE_THRESHOLD=-1",
    "-XX:+UseParallelGC -XX:-UsePerfData -Xss64m",
    "-XX:+UseTransparentHugePages" if sys.platform == "linux" else "",
]


def users_flags() -> str:
    return os.environ.get("WEKABRIDGE_JAVA_OPTIONS", "")


def java_flags(*extra: str) -> str:
    """Later flags win, so the user's come last."""
    # Left to grow, the young generation keeps touching fresh memory, which is slow and looks like a leak.
    young = min(2**25 * min(max(core_count(), 2), 4), (size_in(users_flags(), "-Xmx") or 2**40) // 4)
    return " ".join([*_FLAGS, f"-Xmn{young // 1024}k", *extra, users_flags()])


def layout_flags(java_version: int) -> list[str]:
    """From Java 25 on, objects can have smaller headers, which makes WEKA's rows several percent quicker to work on."""
    return ["-XX:+UseCompactObjectHeaders"] if java_version >= 25 else []


def size_in(flags: str, name: str) -> int:
    """The bytes that the last flag of this name gives, or 0."""
    number, unit = [(0, ""), *re.findall(rf"{name}(\d+)([kmgtKMGT]?)", flags)][-1]
    return int(number) * 1024 ** ("", "k", "m", "g", "t").index(unit.lower())
