"""Run and check HeteroCL and Allo IR, and HLS C++. The bittrue program does all the computing."""

from ._commands import assert_agree, check, profile, prove, run, tune
from ._program import Error, find_program
from ._report import Example, Finding, Location, Profile, Report, Tuning, ValueProfile

__all__ = [
    "Error",
    "Example",
    "Finding",
    "Location",
    "Profile",
    "Report",
    "Tuning",
    "ValueProfile",
    "assert_agree",
    "check",
    "find_program",
    "profile",
    "prove",
    "run",
    "tune",
]
