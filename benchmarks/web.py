"""A web process for the demo, with no worker. In the walk, nothing may follow from a write before it is rewound."""

import signal
import sys
from dataclasses import replace

import typer

from cli.installation import installation, load_settings
from cli.processes import serve


def main(port: int = 8000) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # Leaving by exception stops the database.
    with installation() as runtime:
        serve(replace(runtime, settings=load_settings(port)), "127.0.0.1", port, is_demo=True)


if __name__ == "__main__":
    typer.run(main)
