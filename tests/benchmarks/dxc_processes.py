"""Times whole processes: spvmix-dxc against `glslangValidator -D`, and against `cpp`, which only preprocesses.

A list has a job on each line: a file, a stage, an entry point and further flags, with tabs between them. A line that
starts with `# -` holds the DXC flags of all its jobs. Without a list, the jobs are the samples.
"""

import argparse
import shlex
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = [f"{file}.hlsl\t{stage}\tMain{stage.upper()}" for file in ("Blit", "Material") for stage in ("vs", "ps")]
GLSLANG_STAGES = {"vs": "vert", "ps": "frag", "cs": "comp", "gs": "geom", "hs": "tesc", "ds": "tese"}


def seconds_of(command: list[str], folder: Path, repeats: int) -> float | None:
    """The quickest of several runs, or None if the command fails. As in a clean build, its last word is no file yet."""
    times = []
    for _ in range(repeats):
        Path(command[-1]).unlink(missing_ok=True)
        start = time.perf_counter()
        if subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL).returncode != 0:
            return None
        times.append(time.perf_counter() - start)
    return min(times)


def preprocessor_flags(flags: list[str]) -> list[str]:
    """Those of -D and -I, each as one word."""
    joined = [before + flag if before in ("-D", "-I") else flag for before, flag in zip(["", *flags], flags)]
    return [flag for flag in joined if flag[:2] in ("-D", "-I") and len(flag) > 2]


def commands_of(job: str, shared: list[str], program: str, output: str) -> dict[str, list[str]]:
    file, stage, entry, *more = job.split("\t")
    flags = shared + shlex.split(" ".join(more))
    macros = [*preprocessor_flags(flags), "-D__hlsl_dx_compiler", "-D__spirv__"]
    commands = {
        "spvmix-dxc": [program, "-spirv", "-fspv-target-env=vulkan1.3", "-T", f"{stage}_6_6", "-E", entry, *flags,
                       file, "-Fo", output],
        "cpp": ["cpp", "-x", "c", "-w", "-nostdinc", *macros, file, "-o", output],
    }
    if stage in GLSLANG_STAGES:
        commands["glslangValidator"] = ["glslangValidator", "-D", "-V", "--target-env", "vulkan1.3", "-S",
                                        GLSLANG_STAGES[stage], "-e", entry, *preprocessor_flags(flags), file,
                                        "-o", output]
    return commands


def measure(title: str, folder: Path, lines: list[str], options: argparse.Namespace) -> None:
    shared = [flag for line in lines if line.startswith("# -") for flag in shlex.split(line[1:])]
    jobs = [line for line in lines if line and not line.startswith("#")][::options.every]
    pairs: dict[str, list[tuple[float, float]]] = {"glslangValidator": [], "cpp": []}
    with tempfile.TemporaryDirectory() as scratch:
        for job in jobs:
            commands = commands_of(job, shared, str(options.program.resolve()), f"{scratch}/output")
            ours = seconds_of(commands.pop("spvmix-dxc"), folder, options.repeats)
            for peer, command in commands.items():
                theirs = seconds_of(command, folder, options.repeats) if ours else None
                if ours and theirs:
                    pairs[peer].append((ours, theirs))
    for peer, times in pairs.items():
        if times:
            ours_mean, theirs_mean = (statistics.mean(column) for column in zip(*times))
            print(f"| {title} | {peer} | {len(times)} of {len(jobs)} | {ours_mean * 1000:.1f} ms | "
                  f"{theirs_mean * 1000:.1f} ms | {theirs_mean / ours_mean:.2f} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=ROOT / "build/bin/spvmix-dxc")
    parser.add_argument("--jobs", type=Path, nargs=2, action="append", metavar=("FOLDER", "LIST"),
                        help="a list of jobs, and the folder that its paths start from")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take only every Nth job")
    options = parser.parse_args()
    print("| Jobs | Peer | Both succeed | spvmix-dxc | Peer | Peer's time over ours |\n|---|---|---|---|---|---|")
    for folder, listing in options.jobs or []:
        measure(listing.stem, folder, listing.read_text().splitlines(), options)
    if not options.jobs:
        measure("samples", ROOT / "samples/hlsl", SAMPLES, options)


if __name__ == "__main__":
    main()
