"""The figures at /metrics."""

import os
from collections import defaultdict
from pathlib import Path

from prometheus_client import CollectorRegistry, Counter, Gauge, ProcessCollector, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector, mark_process_dead

from api.sessions.store import Usage
from environment.core.episode import Episode

# Where several workers put their figures, so that any one of them can report the sum.
SHARED_FOLDER_VARIABLE = "PROMETHEUS_MULTIPROC_DIR"


class Metrics:
    def __init__(self) -> None:
        self._own = CollectorRegistry()
        ProcessCollector(registry=self._own)
        counters = {
            "episodes_started": ("Resets and forks.", "task"),
            "episodes_finished": ("Episodes played to their end.", "task"),
            "steps": ("Steps played.", "task"),
            "refused_steps": ("Steps whose action was refused.", "task"),
            "errors": ("Requests and messages answered with an error.", "code"),
        }
        self._counters = {
            name: Counter(f"panchayat_{name}", meaning, [label], registry=self._own)
            for name, (meaning, label) in counters.items()
        }
        # Tallied here and published once a second: a Counter takes a lock, or writes to a file.
        self._tally: defaultdict[tuple[str, str], int] = defaultdict(int)
        # Workers each hold their own memory, but all see the same Redis.
        self._held = {
            "memory": (
                self._gauge("sessions", "Live sessions in memory.", summed=True),
                self._gauge("session_bytes", "Their size, as counted for the cap.", summed=True),
                self._gauge("parked_sessions", "Parked sessions in memory.", summed=True),
            ),
            "redis": (
                self._gauge("redis_sessions", "Live sessions in Redis."),
                self._gauge("redis_session_bytes", "Their size, as counted for the cap."),
                self._gauge("redis_parked_sessions", "Parked sessions in Redis."),
            ),
        }
        self.store_up = self._gauge("redis_up", "1 while Redis is in use and is a primary.")
        self.heavy_work = self._gauge("heavy_work_bytes", "Heavy work waiting.", summed=True)

    def _gauge(self, name: str, meaning: str, *, summed: bool = False) -> Gauge:
        return Gauge(
            f"panchayat_{name}",
            meaning,
            registry=self._own,
            multiprocess_mode="livesum" if summed else "livemostrecent",
        )

    def started(self, episode: Episode) -> None:
        self._tally["episodes_started", episode.task.id] += 1

    def stepped(self, episode: Episode) -> None:
        task_id = episode.task.id
        self._tally["steps", task_id] += 1
        if episode.error:
            self._tally["refused_steps", task_id] += 1
        if episode.done:
            self._tally["episodes_finished", task_id] += 1

    def refused(self, code: str) -> None:
        self._tally["errors", code] += 1

    def publish(self) -> None:
        while self._tally:
            (name, label), count = self._tally.popitem()
            self._counters[name].labels(label).inc(count)

    def held(self, store: str, usage: Usage) -> None:
        for gauge, value in zip(self._held[store], usage, strict=True):
            gauge.set(value)

    def exposition(self) -> str:
        registry = self._own
        if SHARED_FOLDER_VARIABLE in os.environ:
            _forget_killed_workers(Path(os.environ[SHARED_FOLDER_VARIABLE]))
            registry = CollectorRegistry()
            MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
        return generate_latest(registry).decode()

    def close(self) -> None:
        if SHARED_FOLDER_VARIABLE in os.environ:
            mark_process_dead(os.getpid())  # type: ignore[no-untyped-call]


def _forget_killed_workers(folder: Path) -> None:
    """A worker that was killed could not take its own gauges away."""
    if os.name != "posix":  # Elsewhere signal 0 is no harmless probe.
        return
    for path in folder.glob("gauge_live*.db"):
        try:
            os.kill(int(path.stem.rpartition("_")[2]), 0)
        except (ProcessLookupError, PermissionError):
            path.unlink(missing_ok=True)
