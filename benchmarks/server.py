"""The server's speed beside OpenEnv's stock server, its isolation, and its memory.

It needs Linux and the `openenv` package:

    .venv/isolated/openenv/bin/python -m benchmarks.server
"""

import argparse
import asyncio
import json
import os
import random
import re
import resource
import subprocess
import sys
import time
from contextlib import AsyncExitStack, ExitStack, contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import uvloop
from websockets.asyncio.client import connect

from tutorium.server.running import allow_connections
from tutorium.tutoring import TASKS, Action, Episode, Scenario

CLIENTS = 64
SPEED_TARGET = 1.5
SPEED_TASK, SPEED_STEPS = "long_term_retention", 80
FLAT_MEMORY_MB = 5.0
EPISODES_A_CONNECTION = 25

OURS = "Tutorium"
STOCK = "stock, same episode"


def _stock(factory):
    return ["uvicorn", "--factory", f"benchmarks.stock_server:{factory}", "--no-access-log"]


COMMANDS = {
    OURS: ["tutorium", "serve"],
    STOCK: _stock("tutoring"),
    "stock, same episode, step_async": _stock("async_tutoring"),
    "stock, environment that does nothing": _stock("idle"),
}
SCENARIOS = [Scenario(task) for task in TASKS]


def message(kind, data):
    return json.dumps({"type": kind, "data": data})


def random_action(draw):
    scenario = SCENARIOS[0]
    return Action.from_code(draw.randrange(scenario.action_count), scenario.curriculum).model_dump()


class Server(NamedTuple):
    url: str
    pid: int

    def connect(self):
        """With the defaults of OpenEnv's client, which offers compression."""
        return connect(self.url, proxy=None, open_timeout=120, ping_timeout=None)

    def cpu_seconds(self):
        fields = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    def megabytes(self):
        pages = int(Path(f"/proc/{self.pid}/statm").read_text().split()[1])
        return pages * resource.getpagesize() / 1e6


@contextmanager
def started(command, log):
    with log.open("w") as output:
        process = subprocess.Popen([sys.executable, "-m", *command, "--port=0"], stderr=output)
    try:
        while not (address := re.search(r"http://(127\.0\.0\.1:\d+)", log.read_text())):
            if process.poll() is not None:
                raise SystemExit(log.read_text())
            time.sleep(0.2)
        yield Server(f"ws://{address.group(1)}/ws", process.pid)
    finally:
        process.terminate()
        process.wait()


async def exchange(socket, text):
    await socket.send(text)
    reply = await socket.recv(decode=False)
    if not reply.startswith(b'{"type":"observation"'):
        raise SystemExit(f"the server refused {text}: {reply}")
    return reply


async def speed(server, episodes):
    """Steps a second of wall time and of the server's CPU time, resets included in both."""
    draw = random.Random(0)
    steps = [message("step", random_action(draw)) for _ in range(SPEED_STEPS)]

    async def play(socket, seed):
        for _ in range(episodes):
            await exchange(socket, message("reset", {"task_id": SPEED_TASK, "seed": seed}))
            for step in steps:
                await exchange(socket, step)

    async with AsyncExitStack() as stack:
        sockets = [await stack.enter_async_context(server.connect()) for _ in range(CLIENTS)]
        await play(sockets[0], 0)  # loads the simulator where the server has no warm-up
        wall, cpu = time.perf_counter(), server.cpu_seconds()
        await asyncio.gather(*map(play, sockets, range(CLIENTS)))
        wall, cpu = time.perf_counter() - wall, server.cpu_seconds() - cpu
    total = CLIENTS * episodes * SPEED_STEPS
    return total / wall, total / cpu


async def sessions_equal_to_their_replay(server, count):
    all_open = asyncio.Barrier(count)

    async def play(seed):
        draw, local = random.Random(seed), Episode(SCENARIOS[seed % len(SCENARIOS)], seed)
        async with server.connect() as socket:
            reset = message("reset", {"task_id": local.scenario.task.id, "seed": seed})
            first = json.loads(await exchange(socket, reset))["data"]
            equal = first["observation"] == local.observation()
            await all_open.wait()
            while not local.done:
                action = random_action(draw)
                served = json.loads(await exchange(socket, message("step", action)))["data"]
                equal &= tuple(served.values()) == local.step(action)
        return equal

    return sum(await asyncio.gather(*map(play, range(count))))


async def play_short_episodes(server, seeds):
    step = message("step", random_action(random.Random(0)))

    async def client(own):
        for start in range(0, len(own), EPISODES_A_CONNECTION):
            async with server.connect() as socket:
                for seed in own[start : start + EPISODES_A_CONNECTION]:
                    await exchange(socket, message("reset", {"seed": seed, "max_steps": 1}))
                    await exchange(socket, step)

    await asyncio.gather(*(client(seeds[first::CLIENTS]) for first in range(CLIENTS)))


def report_speed(servers, rounds):
    runs = {name: [] for name in servers}
    for _ in range(rounds):  # in turns, so that a busy moment falls on every server alike
        for name, server in servers.items():
            runs[name].append(uvloop.run(speed(server, episodes=2)))
    rates = {name: [*map(median, zip(*own, strict=True))] for name, own in runs.items()}
    print(f"Steps with {CLIENTS} WebSocket clients, median of {rounds}")
    print(f"{'':38}{'a second':>10}{'ratio':>7}{'a CPU-second':>14}{'ratio':>7}")
    for name, (wall, cpu) in rates.items():
        ratios = rates[OURS][0] / wall, rates[OURS][1] / cpu
        target = f"  target {SPEED_TARGET}" if name == STOCK else ""
        print(f"{name:38}{wall:10,.0f}{ratios[0]:7.2f}{cpu:14,.0f}{ratios[1]:7.2f}{target}")


def report_memory(server, episodes):
    tenth = episodes // 10
    uvloop.run(play_short_episodes(server, range(tenth)))
    early = server.megabytes()
    uvloop.run(play_short_episodes(server, range(tenth, episodes)))
    print(
        f"Memory: {early:.1f} MB after {tenth:,} episodes, {server.megabytes():.1f} MB after "
        f"{episodes:,} (target: under {FLAT_MEMORY_MB:g} MB of growth)"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--sessions", type=int, default=1000)
    parser.add_argument("--episodes", type=int, default=100_000)
    options = parser.parse_args()
    with ExitStack() as stack:
        logs = Path(stack.enter_context(TemporaryDirectory()))
        servers = {
            name: stack.enter_context(started(command, logs / name))
            for name, command in COMMANDS.items()
        }
        allow_connections(options.sessions)  # only now, so that the servers do not inherit it
        report_speed(servers, options.rounds)
        report_memory(servers[OURS], options.episodes)
        equal = uvloop.run(sessions_equal_to_their_replay(servers[OURS], options.sessions))
        print(
            f"Sessions at once that equal their replay: {equal} of {options.sessions} (target: all)"
        )


if __name__ == "__main__":
    main()
