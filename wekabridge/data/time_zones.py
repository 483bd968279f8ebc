"""Between what a clock in some time zone shows and the moment itself, both as milliseconds since 1970."""

import re
from collections import defaultdict
from collections.abc import Callable
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

import numpy as np

from wekabridge.errors import DataError
from wekabridge.utils.text import quoted

_EPOCH, _MILLISECOND = datetime(1970, 1, 1), timedelta(milliseconds=1)
_FIXED_OFFSET = re.compile(r"GMT([+-])(\d\d):(\d\d)")
_FIRST_RULES = (datetime(1900, 1, 1) - _EPOCH) / _MILLISECOND
"""Java knows no rules before this, and gives earlier dates the zone's present standard time."""
_REGIONS = ("Africa/", "America/", "Asia/", "Atlantic/", "Australia/", "Europe/", "Indian/", "Pacific/")
_SAMPLED_TIMES = 100
_LAST_DAY = (datetime(9999, 12, 30) - _EPOCH) / _MILLISECOND


@cache
def zone_named(name: str) -> tzinfo:
    """Return the zone for a name of the time zone database, or one such as GMT+02:00."""
    if name == "UTC":
        return UTC
    try:
        if match := _FIXED_OFFSET.fullmatch(name):
            offset = timedelta(hours=int(match[2]), minutes=int(match[3]))
            return timezone(-offset if match[1] == "-" else offset)
        return ZoneInfo(name)
    except (LookupError, ValueError, OSError):
        raise DataError(f"the time zone {quoted(name)} of its dates is not known here. Install tzdata.") from None


def moments_of(clock_times: np.ndarray, zone: str) -> np.ndarray:
    """Return the moments at which the clocks of a zone show these times.

    Where the clocks were put back and a time came twice, Java takes the second.
    """

    def offset(time: datetime) -> timedelta | None:
        return time.replace(tzinfo=zone_named(zone), fold=1).utcoffset()

    return clock_times if zone == "UTC" else clock_times - _offsets(clock_times, zone, offset)


def clock_times_of(moments: np.ndarray, zone: str) -> np.ndarray:
    """Return what the clocks of a zone show at these moments."""

    def offset(time: datetime) -> timedelta | None:
        return time.replace(tzinfo=UTC).astimezone(zone_named(zone)).utcoffset()

    return moments if zone == "UTC" else moments + _offsets(moments, zone, offset)


def distinct_zones(clock_times: np.ndarray) -> list[str]:
    """Return one zone for each reading of these times that differs from UTC's.

    Those that many zones share come first.
    """
    times = np.unique(clock_times[~np.isnan(clock_times)])
    sample, alike = times[:: 1 + len(times) // _SAMPLED_TIMES], defaultdict(list)
    for zone in sorted(name for name in available_timezones() if name.startswith(_REGIONS)):
        alike[(sample - moments_of(sample, zone)).tobytes()].append(zone)
    alike.pop(np.zeros(len(sample)).tobytes(), None)
    return [zones[0] for zones in sorted(alike.values(), key=len, reverse=True)]


def _offsets(times: np.ndarray, zone: str, offset: Callable[[datetime], timedelta | None]) -> np.ndarray:
    """Return how far the zone is ahead of UTC at each time. It is 0 where the time is missing."""
    winter_and_summer = (datetime(2037, month, 1, tzinfo=zone_named(zone)).utcoffset() for month in (1, 7))
    standard = min(found or timedelta() for found in winter_and_summer)
    distinct, places = np.unique(np.nan_to_num(times), return_inverse=True)
    offsets = (
        offset(_EPOCH + time * _MILLISECOND) if _FIRST_RULES <= time <= _LAST_DAY else standard
        for time in distinct.tolist()
    )
    return np.array([(found or timedelta()) / _MILLISECOND for found in offsets])[places]
