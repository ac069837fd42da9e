#!/usr/bin/python3
"""Runs the shards of a `spvmix build` on a Dask cluster, and merges them into one pack.

This is one file, run as a script, so that Dask sends its functions by value and workers need no copy of it.
"""

import argparse
import io
import logging
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dask.system import CPU_COUNT
from distributed import Client, LocalCluster, Nanny, as_completed, get_worker

PROJECT_FILE = "spvmix.json"
SOURCE_SUFFIXES = frozenset({".sdsl", ".sdfx", ".sksl", ".hlsl", ".hlsli", ".json", ".h", ".inc", ".fxh"})
SHARDS_PER_THREAD = 4
LOOPBACK = "127.0.0.1"

# The exit statuses of spvmix. Another try would end the same way, unlike after a crash.
BAD_INPUT = 1
BAD_USAGE = 2


class FarmError(Exception):
    """Ends the build, and leaves the old pack as it was."""

    def __init__(self, message: str, status: int = BAD_INPUT) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class Shard:
    """What one run of `spvmix build` came to."""

    status: int
    messages: str
    pack: bytes


def require_inside(path: str) -> str:
    """Workers rebuild the working folder somewhere else, so only paths within it mean the same there."""
    if os.path.isabs(path) or ".." in Path(path).parts:
        raise FarmError(f"'{path}' must be a relative path inside the working folder", BAD_USAGE)
    if not os.path.exists(path):
        raise FarmError(f"there is no file or folder '{path}'")
    return path


def walk(path: Path, above: frozenset[Path] = frozenset()) -> Iterator[Path]:
    """Yields `path` and all below it but hidden names, through links but not around their cycles."""
    yield path
    if path.is_dir() and path.resolve() not in above:
        for child in sorted(path.iterdir()):
            if child.exists() and not child.name.startswith("."):
                yield from walk(child, above | {path.resolve()})


def archive_sources(inputs: Sequence[str], folders: Sequence[str], extras: Sequence[str]) -> bytes:
    """Zips the inputs, the source files beside and below them and in `folders`, and all of `extras`."""
    paths = {Path(require_inside(name)) for name in [*inputs, *folders]}
    for root in {path if path.is_dir() else path.parent for path in paths}:
        paths.update(path for path in walk(root) if path.suffix.lower() in SOURCE_SUFFIXES)
    for name in extras:
        paths.update(walk(Path(require_inside(name))))

    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in sorted(paths):
            if path.is_file() or path.is_dir():
                archive.write(path)
    return content.getvalue()


def ship(sources: bytes) -> bytes:
    """As a task's result the sources survive the loss of every worker that has them. Scattered data would not."""
    return sources


def build_shard(sources: bytes, command: Sequence[str], index: int, count: int) -> Shard:
    """Runs on a worker. Raises if another try could go better."""
    with tempfile.TemporaryDirectory(dir=get_worker().local_directory) as scratch:
        folder, pack = Path(scratch, "sources"), Path(scratch, "shard.pack")
        folder.mkdir()
        with zipfile.ZipFile(io.BytesIO(sources)) as archive:
            archive.extractall(folder)
        run = subprocess.run([*command, "--shard", f"{index}/{count}", "-o", str(pack)], cwd=folder,
                             stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", errors="replace")
        if run.returncode not in (0, BAD_INPUT, BAD_USAGE):
            raise RuntimeError(f"spvmix ended with status {run.returncode}\n{run.stderr}".strip())
        return Shard(run.returncode, run.stderr, pack.read_bytes() if run.returncode == 0 else b"")


class LoopbackNanny(Nanny):
    """Without a dashboard, LocalCluster would leave its workers' HTTP ports open on every interface."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **(options | {"dashboard_address": f"{LOOPBACK}:0"}))


def start_local_cluster(workers: int, folder: Path) -> LocalCluster:
    """Whoever can reach a Dask port can run code, so all are on loopback. Dask's HTTP port cannot be turned off."""
    return LocalCluster(host=LOOPBACK, scheduler_port=0, n_workers=workers, threads_per_worker=1, processes=True,
                        dashboard_address=None, scheduler_kwargs={"dashboard_address": f"{LOOPBACK}:0"},
                        worker_class=LoopbackNanny, local_directory=str(folder), silence_logs=logging.ERROR)


def connect(options: argparse.Namespace, folder: Path, stack: ExitStack) -> Client:
    address = options.scheduler or stack.enter_context(start_local_cluster(options.workers, folder))
    try:
        client: Client = stack.enter_context(Client(address, timeout=options.timeout))
        client.wait_for_workers(1, timeout=options.timeout)
    except (OSError, ValueError) as error:
        raise FarmError(f"cannot use the cluster: {error}") from error
    return client


def add_project(options: argparse.Namespace) -> list[str]:
    """Has the workers read the project file that a build here would, and no other. Returns the folders to send."""
    if any(option.startswith(("--project", "--no-project")) for option in options.build_options):
        return []
    if Path(PROJECT_FILE).is_file():
        return ["."]
    for folder in Path.cwd().parents:
        if (folder / PROJECT_FILE).is_file():
            raise FarmError(f"run in '{folder}', which has {PROJECT_FILE}, or build with --no-project", BAD_USAGE)
    options.build_options = [*options.build_options, "--no-project"]
    return []


def worker_command(options: argparse.Namespace) -> list[str]:
    command = [options.worker_spvmix or options.spvmix, "build", *options.inputs, *options.build_options]
    command += [part for folder in options.include for part in ("-I", folder)]
    # Dask already runs a shard on each of a worker's threads.
    if not any(option.startswith(("-j", "--jobs")) for option in options.build_options):
        command += ["-j", "1"]
    return command


def run_shards(client: Client, options: argparse.Namespace, sources: bytes, folder: Path) -> list[Path]:
    """Saves each shard as it arrives, so that a worker that dies later takes nothing with it."""
    count = options.shards or SHARDS_PER_THREAD * max(1, sum(client.nthreads().values()))
    command = worker_command(options)
    shipped = client.submit(ship, sources, pure=False)
    pending = {client.submit(build_shard, shipped, command, index, count, retries=options.retries, pure=False): index
               for index in range(count)}
    packs: list[Path] = []
    reported: set[str] = set()
    for future in as_completed(pending):
        index = pending.pop(future)
        try:
            shard: Shard = future.result()
        except Exception as error:
            raise FarmError(f"shard {index}/{count} failed on every try: {error}") from error
        future.release()
        if shard.messages not in reported:
            reported.add(shard.messages)
            sys.stderr.write(shard.messages)
        if shard.status != 0:
            raise FarmError(f"shard {index}/{count} does not build", shard.status)
        packs.append(folder / f"{index}.pack")
        packs[-1].write_bytes(shard.pack)
        if sys.stderr.isatty():
            print(f"{len(packs)}/{count} shards", end="\r" if pending else "\n", file=sys.stderr, flush=True)
    return packs


def build(options: argparse.Namespace) -> None:
    program = shutil.which(options.spvmix)
    if program is None:
        raise FarmError(f"cannot find the program '{options.spvmix}'; name it with --spvmix", BAD_USAGE)
    options.spvmix = os.path.abspath(program)
    if not os.access(Path(options.output).parent, os.W_OK):
        raise FarmError(f"cannot write to the folder of '{options.output}'")
    sources = archive_sources(options.inputs, [*options.include, *add_project(options)], options.ship)

    with tempfile.TemporaryDirectory(prefix="spvmix-farm-") as scratch:
        with ExitStack() as stack:
            packs = run_shards(connect(options, Path(scratch), stack), options, sources, Path(scratch))
        merge = subprocess.run([options.spvmix, "pack", "merge", *map(str, packs), "-o", options.output])
        if merge.returncode != 0:
            raise FarmError("the shards could not be merged")


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def parse_arguments(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description="Run 'spvmix build' in shards on a Dask cluster.",
                                     epilog="What follows '--' goes to 'spvmix build', such as: -- -O --target glsl")
    add = parser.add_argument
    add("inputs", nargs="+", metavar="INPUT", help="source files, manifests or folders, inside the working folder")
    add("-o", "--output", required=True, metavar="PACK", help="the pack to write")
    add("-I", "--include", action="append", default=[], metavar="DIR", help="a search folder")
    add("--ship", action="append", default=[], metavar="PATH", help="also send this file, or all of this folder")
    add("--scheduler", metavar="ADDRESS", help="the cluster to use (default: a new one on this machine)")
    add("--workers", type=positive, default=CPU_COUNT, metavar="N", help="of that new one (default: one for each core)")
    add("--shards", type=positive, metavar="N", help=f"default: {SHARDS_PER_THREAD} for each of the cluster's threads")
    add("--retries", type=int, default=2, metavar="N", help="further tries of a shard that crashes (default: 2)")
    add("--timeout", type=positive, default=60, metavar="SECONDS", help="to connect and find a worker (default: 60)")
    add("--spvmix", default="spvmix", metavar="PROGRAM", help="the command on this machine")
    add("--worker-spvmix", metavar="PROGRAM", help="the command on the workers (default: at the same path)")

    end = arguments.index("--") if "--" in arguments else len(arguments)
    options = parser.parse_args(arguments[:end])
    options.build_options = arguments[end + 1:]
    if any(option.startswith(("-I", "--include")) for option in options.build_options):
        parser.error("-I belongs before '--', so that the folder is sent to the workers")
    return options


def main() -> int:
    try:
        build(parse_arguments(sys.argv[1:]))
    except (FarmError, OSError) as error:
        print(f"spvmix_farm: error: {error}", file=sys.stderr)
        return error.status if isinstance(error, FarmError) else BAD_INPUT
    return 0


if __name__ == "__main__":
    sys.exit(main())
