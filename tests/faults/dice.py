import random
import threading
from collections import Counter


class Dice:
    """Seeded chances, with a count of the faults that came of them. Threads still interleave as they will."""

    def __init__(self, seed):
        self.random, self.faults, self._lock = random.Random(seed), Counter(), threading.Lock()
        self.is_calm = False

    def roll(self, where, chances):
        """One of the faults in `chances`, or None."""
        [fault] = self.random.choices([*chances, None], [*chances.values(), 1 - sum(chances.values())])
        if fault is None or self.is_calm:
            return None
        self.count(f"{where}: {fault}")
        return fault

    def count(self, fault):
        with self._lock:
            self.faults[fault] += 1
