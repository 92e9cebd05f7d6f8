"""The time that a search may take. The final is never cut short, so its time is set aside."""

import sys
import time

from .workshop import Workshop

# Of the time that is left. What has compiled by then can still be measured.
COMPILING_SHARE = 0.85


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

    def _left(self, shop: Workshop) -> float:
        final = self._final_run_seconds + self._final_batches * shop.compile_seconds
        return self.seconds - self.spent - final

    def has_room(self, shop: Workshop) -> bool:
        """For another generation. The first may take the final's time too."""
        if time.monotonic() < shop.grace_until:
            return True
        return COMPILING_SHARE * self._left(shop) > shop.compile_seconds

    def deadline(self, shop: Workshop) -> float:
        return time.monotonic() + self._left(shop)

    def compiling_deadline(self, shop: Workshop) -> float:
        # Until a batch has shown how long it takes, each of its seconds may cost the final more.
        shares = 1 if shop.compile_seconds else 1 + self._final_batches
        return time.monotonic() + COMPILING_SHARE * self._left(shop) / shares

    def say(self, text: str) -> None:
        print(f"[{self.spent:3.0f} of {self.seconds:.0f} s] {text}", file=sys.stderr, flush=True)
