import statistics
import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Times:
    milliseconds: list

    @property
    def median(self):
        return statistics.median(self.milliseconds)

    @property
    def p99(self):
        return sorted(self.milliseconds)[int(len(self.milliseconds) * 0.99)]

    def __str__(self):
        tail = f", p99 {self.p99:.1f}" if len(self.milliseconds) >= 100 else ""
        return f"{self.median:.1f} ms{tail}"


def time_one(action, *arguments):
    started = time.perf_counter()
    action(*arguments)
    return (time.perf_counter() - started) * 1000


def time_each(action, inputs, pause=0.01):
    """An agent never sends its next call in the same instant, hence the pause."""
    times = []
    for one in inputs:
        times.append(time_one(action, one))
        time.sleep(pause)
    return Times(times)


def report(name, value):
    print(f"{name:58} {value}", flush=True)
