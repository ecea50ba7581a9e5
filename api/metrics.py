"""The figures at /metrics."""

from prometheus_client import CollectorRegistry, Counter, Gauge, ProcessCollector, generate_latest

from environment.core import Episode


class Metrics:
    def __init__(self) -> None:
        self._registry = CollectorRegistry()
        ProcessCollector(registry=self._registry)
        self._sessions = Gauge("panchayat_sessions", "Sessions held.", registry=self._registry)
        self._started = self._by_task("episodes_started", "Resets.")
        self._finished = self._by_task("episodes_finished", "Episodes played to their end.")
        self._steps = self._by_task("steps", "Steps played.")
        self._refused = self._by_task("refused_steps", "Steps whose action was refused.")

    def _by_task(self, name: str, meaning: str) -> Counter:
        return Counter(f"panchayat_{name}", meaning, ["task"], registry=self._registry)

    def started(self, episode: Episode) -> None:
        self._started.labels(episode.setup.task.id).inc()

    def stepped(self, episode: Episode) -> None:
        task_id = episode.setup.task.id
        self._steps.labels(task_id).inc()
        if episode.error:
            self._refused.labels(task_id).inc()
        if episode.done:
            self._finished.labels(task_id).inc()

    def exposition(self, sessions: int) -> str:
        self._sessions.set(sessions)
        return generate_latest(self._registry).decode()
