"""Start-up time and memory."""

import tempfile
import time

from tests.benchmarks import calls, texts
from tests.benchmarks.harness import Client, ms
from tests.benchmarks.population import ROSE, phone
from tests.support.processes import Installation, eventually


def start_up():
    with tempfile.TemporaryDirectory() as directory:
        installation = Installation(directory)

        def timed(work):
            started = time.perf_counter()
            work()
            return time.perf_counter() - started

        def demo():
            started = time.perf_counter()
            with installation.started("demo", "--port", installation.port):
                eventually(lambda: Client(installation.url).request("GET", "/", None, {}).status_code)
                return time.perf_counter() - started

        yield "`--help`: median ms", ms([timed(lambda: installation.run("--help")) for _ in range(5)], 50)
        yield "Demo start, to its first page: median ms", ms([demo() for _ in range(3)], 50)


def memory(portal):
    yield "Memory, the largest process: MB", max(_megabytes(portal).values())


def soak(portal, minutes):
    """Each minute: 240 texts, 10 calls and 30 pages."""
    readings = []
    for _ in range(minutes):
        texts.replies(portal, texts.routine(portal, 240), per_second=4.2)
        for family in portal.families(10):
            calls.play(portal.client, phone(family, ROSE))
        for page in ["today", "week", "timeline"] * 10:
            portal.client.request(
                "GET", f"/families/1/{page}/", None, {"Cookie": portal.credentials["coordinator"]["Cookie"]}
            )
        readings.append(_megabytes(portal))
    for name in portal.processes:
        quarters = [readings[max(0, minutes * quarter // 4 - 1)][name] for quarter in (1, 2, 3, 4)]
        yield f"Memory at each quarter of a {minutes}-minute soak, {name}: MB", ", ".join(map(str, quarters))


def _megabytes(portal):
    return {name: process.memory_info().rss // 2**20 for name, process in portal.processes.items()}
