"""Prints every measured figure as Markdown. Name topics to run only those: `benchmark paths urns`."""

import os
import platform
import subprocess
import sys
from importlib import import_module
from pathlib import Path

TOPICS = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))


def print_topic(topic):
    module = import_module(f"benchmarks.bench_{topic}")
    print(f"\n## {topic.capitalize()}\n", flush=True)
    if hasattr(module, "print_tables"):
        module.print_tables()
        return
    print("| what | measured | target |\n|---|---|---|")
    for row in module.rows():
        missed = " **missed**" if row.met is not None and not row.met else ""
        print(
            f"| {row.what} | {row.measured} | {row.target}{missed} |",
            flush=True,
        )


def main(words):
    if words[:1] == ["--only"]:
        print_topic(words[1])
        return 0
    if unknown := set(words) - set(TOPICS):
        return f"No topic {', '.join(unknown)}. The topics are {', '.join(TOPICS)}."
    print(
        f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}",
        flush=True,
    )
    # A process for each topic, so that one's caches and peak memory do not count in the next.
    return max(subprocess.call([sys.executable, "-m", "benchmarks", "--only", topic]) for topic in words or TOPICS)


sys.exit(main(sys.argv[1:]))
