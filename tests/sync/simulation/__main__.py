"""Run many random histories: python -m tests.sync.simulation COUNT [FIRST_SEED]

A history that fails is printed as the shortest script that still fails in the same way.
"""

import gc
import sys
import time
from collections import Counter

from tests.sync.simulation import caches, script
from tests.sync.simulation.generator import RandomHistory
from tests.sync.simulation.history import History

REPORT_EVERY = 1000


def main(count=10_000, first=0):
    caches.install()
    gc.set_threshold(100_000)
    totals, began = Counter(), time.process_time()
    for done, seed in enumerate(range(first, first + count), 1):
        history = RandomHistory(seed)
        try:
            totals += history.play()
        except Exception as error:
            totals["FAILED"] += 1
            print(f"seed {seed}: {error!r}"[:300], _shortest(history.script, error), sep="\n")
        if done % REPORT_EVERY == 0 or done == count:
            seconds = time.process_time() - began
            print(
                f"{done} histories, {totals['FAILED']} failed, {seconds:.0f} s of CPU", flush=True
            )
    print(dict(totals))
    return totals["FAILED"] > 0


def _shortest(actions, error):
    def fails_alike(candidate):
        try:
            History().run(candidate)
        except Exception as other:
            return repr(other).partition(":")[0] == repr(error).partition(":")[0]
        return False

    return script.render(script.shrink(actions, fails_alike))


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
