"""Why something is not ranked."""

from dataclasses import dataclass
from enum import Enum, auto


class Obstacle(Enum):
    ALWAYS_FAILS = auto()
    SKIPPED = auto()
    NOT_RUN = auto()
    NO_COMMON_SIZE = auto()
    NO_COMMON_LAYOUT = auto()
    NO_WEIGHT = auto()
    KERNEL_MISSING = auto()
    PROFILE_RUN = auto()
    ONE_ROUND = auto()
    CONTROL_DIFFERS = auto()


@dataclass(frozen=True)
class Refusal:
    obstacle: Obstacle
    # The kernels of a mix that it concerns.
    kernels: tuple[str, ...] = ()
    # From a failed or skipped row.
    message: str = ""
    control_gap: float = 0.0
