"""The time that a search may take. The final is never cut short, so its time is set aside."""

import time

from ..entry import say

# Of the time that is left. What has compiled by then can still be measured.
PREPARING_SHARE = 0.85


class Budget:
    def __init__(self, seconds: float) -> None:
        self.start, self.seconds = time.monotonic(), seconds
        self._final_run_seconds, self._final_batches = 0.0, 1.0

    @property
    def spent(self) -> float:
        return time.monotonic() - self.start

    @property
    def end(self) -> float:
        return self.start + self.seconds

    def set_aside(self, run_seconds: float, batches: float) -> None:
        """For a final that runs so long, and compiles as long as so many batches."""
        self._final_run_seconds, self._final_batches = run_seconds, batches

    def _left(self, batch_seconds: float) -> float:
        final = self._final_run_seconds + self._final_batches * batch_seconds
        return self.seconds - self.spent - final

    def has_room(self, batch_seconds: float) -> bool:
        """For another generation, if a batch takes so long to prepare. The first generation, before
        which that is 0, may take the final's time too."""
        if not batch_seconds:
            return self.spent < self.seconds
        return PREPARING_SHARE * self._left(batch_seconds) > batch_seconds

    def deadline(self, batch_seconds: float) -> float:
        return time.monotonic() + self._left(batch_seconds)

    def preparing_deadline(self, batch_seconds: float) -> float:
        # Until a batch has shown how long it takes, each of its seconds may cost the final more.
        shares = 1 if batch_seconds else 1 + self._final_batches
        return time.monotonic() + PREPARING_SHARE * self._left(batch_seconds) / shares

    def say(self, text: str) -> None:
        say(f"[{self.spent:3.0f} of {self.seconds:.0f} s] {text}")
