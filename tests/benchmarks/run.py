"""Times Tractatus through each interface, beside cc-safety-net: python -m tests.benchmarks.run --help

It runs the tray app in a scratch home, on Linux. Commands are sent as text and never run.
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path

from tests.benchmarks import loads
from tests.benchmarks.bench import Bench
from tests.benchmarks.timing import Times, report, time_each, time_one
from tests.support.installation import PROGRAM, Installation, tool_call, wait_for
from tests.support.projects import STORY_RULES
from tests.support.screen import Screen

ROOT = Path(__file__).parents[2]
PEER_FOLDER = ROOT / ".cache" / "peer"
PEER = PEER_FOLDER / "node_modules/cc-safety-net/dist/bin/cc-safety-net.js"


def beside_the_peer(bench):
    payloads = bench.ordinary(600, seed=1)
    peer_command = f"node {shlex.quote(str(PEER))} hook --coding-cli"
    ours, theirs = [], []
    for payload in payloads:  # in turn, so that both meet the same machine
        theirs.append(time_one(bench.spawn, peer_command, payload))
        ours.append(time_one(bench.hook, payload))
        time.sleep(0.01)
    peer, hook, direct = Times(theirs), Times(ours), time_each(bench.http, payloads)
    report(f"cc-safety-net 2.4.5, {len(payloads)} real commands", peer)
    report("installed hook", f"{hook}  ({peer.median / hook.median:.1f}x; p99 {peer.median / hook.p99:.1f}x)")
    report("direct HTTP", f"{direct}  ({peer.median / direct.median:.1f}x)")


def at_rest(bench):
    bench.wait_until_idle()
    before = bench.cpu_seconds()
    time.sleep(20)
    report("idle", f"{bench.memory()}, {(bench.cpu_seconds() - before) * 5:.2f}% of a core")


def under_load(bench):
    payloads = bench.ordinary(320, seed=2)
    report("installed hook, alone", time_each(bench.hook, payloads))

    def work(number):
        time.sleep(number / 32)
        own = [payload.replace(b'"bench"', f'"agent{number}"'.encode(), 1) for payload in payloads[number::16]]
        return time_each(bench.hook, own, pause=0.5).milliseconds

    with ThreadPoolExecutor(16) as pool:
        report("installed hook, 16 agents at 2 calls a second", Times(list(chain(*pool.map(work, range(16))))))

    (bench.project / "CLAUDE.md").write_text(STORY_RULES)
    held = [bench.open_request(bench.payload("git push", f"held{number}")) for number in range(50)]
    wait_for(lambda: bench.installation.client.status()["waiting"] == 50)
    report("installed hook, 50 calls held", time_each(bench.hook, bench.ordinary(320, seed=2)))
    for link in held:
        link.close()


def other_interfaces(bench, label=""):
    content = loads.source_file(1_000_000)
    writes = [tool_call(bench.project, "Write", file_path=f"src/big{n}.ts", content=content) for n in range(15)]
    payloads = [json.dumps(write).encode() for write in writes]
    report(f"1 MB write, installed hook{label}", time_each(bench.hook, payloads))
    report(f"1 MB write, direct HTTP{label}", time_each(bench.http, payloads))
    for line in ("status", "--help", "rules list", "check ls", "log", "pending", "pressure", "search commit"):
        times = time_each(lambda words: bench.installation.cli(*words, cwd=bench.project), [line.split()] * 7)
        report(f"tractatus {line}{label}", times)
    for path, query in [
        ("/v1/log", {}),
        ("/v1/log", {"outcome": "refuse", "project": "/projects/project7", "text": "git"}),
        ("/v1/search", {"text": "git comm"}),
        ("/v1/rules", {"cwd": bench.project}),
    ]:
        times = time_each(lambda query, path=path: bench.installation.client.get(path, **query), [query] * 7)
        report(f"GET {path} {' '.join(query)}{label}", times)


def at_scale(bench):
    payloads = bench.ordinary(400, seed=3)
    empty = time_each(bench.hook, payloads)
    bench.installation.stop()
    (bench.project / "CLAUDE.md").write_text(loads.rules_file(1_000))
    loads.write_transcript(bench.transcript, 100_000_000)
    loads.fill_log(bench.installation.home, bench.commands, 1_000_000)
    report("ready, with 1,000,000 log rows", f"{bench.start():.2f} s")
    report("first call, which reads 1,000 rules", f"{time_one(bench.hook, payloads[0]):.0f} ms")
    bench.wait_until_idle()
    full = time_each(bench.hook, payloads)
    report("installed hook, 1,000 rules, 1M rows, 100 MB transcript", f"{full}  ({full.median / empty.median:.2f}x)")
    other_interfaces(bench, ", at that scale")
    report("tractatus log verify, at that scale", f"{time_one(bench.installation.cli, 'log', 'verify') / 1000:.1f} s")
    bench.installation.stop()
    views = [sys.executable, "-m", "tests.benchmarks.views", bench.project, bench.traffic]
    subprocess.run(views, env=bench.installation.env, cwd=ROOT, check=True)
    bench.start()


def soak(bench):
    payloads = bench.ordinary(1_500, seed=4)
    for number in range(1, 100_001):
        bench.http(payloads[number % len(payloads)])
        if number in (10_000, 50_000, 100_000):
            report(f"memory after {number:,} calls", bench.memory())


PARTS = {
    "peer": beside_the_peer,
    "rest": at_rest,
    "interfaces": other_interfaces,
    "load": under_load,
    "soak": soak,
    "scale": at_scale,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS), help=f"any of: {' '.join(PARTS)}")
    parser.add_argument("--program", type=Path, default=PROGRAM, help="another build, such as the one in the .deb")
    parser.add_argument("--traffic", type=Path, required=True, help='JSON Lines of {"command": ...}; 1,500 or more')
    options = parser.parse_args()
    if not PEER.exists():
        subprocess.check_call(["npm", "install", "--silent", "--prefix", PEER_FOLDER, "cc-safety-net@2.4.5"])
    with tempfile.TemporaryDirectory() as scratch:
        (Path(scratch) / ".gitconfig").write_text("[user]\nname = Dev\nemail = dev@example.com\n")
        for name in [name for name in os.environ if name.startswith(("XDG_", "TRACTATUS_", "CLAUDE"))]:
            del os.environ[name]
        os.environ["HOME"] = scratch
        installation, screen = Installation(Path(scratch), options.program), Screen(scratch, scratch)
        try:
            screen.start()
            installation.env.update(screen.env)
            bench = Bench(installation, options.traffic.absolute())
            report("ready, first start", f"{bench.start():.2f} s")
            installation.stop()
            report("ready", f"{bench.start():.2f} s")
            for part in options.parts:
                PARTS[part](bench)
        finally:
            installation.stop()
            screen.stop()


if __name__ == "__main__":
    main()
