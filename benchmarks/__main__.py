"""Time tossup, and write each group's tables into docs/speed.md."""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path

from benchmarks import archive, forms, load, page, peers, scaling
from benchmarks.bench import Bench

USUAL = (peers.peers, archive.archive, forms.cricket, forms.basketball, load.load, scaling.scaling)
GROUPS = {group.__name__: group for group in (*USUAL, archive.training, forms.studies)}


def _group(name):
    if name not in GROUPS:
        raise argparse.ArgumentTypeError(f'No group "{name}". Choose from {", ".join(GROUPS)}.')
    return GROUPS[name]


def parser():
    parser = argparse.ArgumentParser(prog="python run.py benchmarks", description=__doc__)
    groups = f"{', '.join(GROUPS)}; by default all but the last two, which are slow"
    parser.add_argument("groups", nargs="*", type=_group, metavar="GROUP", help=groups)
    inputs = parser.add_mutually_exclusive_group(required=True)
    inputs.add_argument("--data", type=Path, metavar="FOLDER", help="with the inputs that the page lists")
    inputs.add_argument("--trial", action="store_true", help="use small made-up files, and only print")
    parser.add_argument("--peers", type=Path, metavar="FOLDER", help="an environment that has the peers")
    return parser


def main():
    options = parser().parse_args()
    os.environ["no_proxy"] = "127.0.0.1"  # for the download site
    with tempfile.TemporaryDirectory(prefix="tossup-benchmarks-") as folder:
        bench = Bench(Path(folder), options.data, options.peers)
        for group in options.groups or USUAL:
            start = time.monotonic()
            text = group(bench)
            if not options.trial:
                page.publish(group.__name__, text)
            print(f"Timed {group.__name__} in {time.monotonic() - start:.0f} s.\n", file=sys.stderr)


if __name__ == "__main__":
    main()
