"""Runs the command line inside the test process."""

import contextlib
import io
import json
import shlex
from dataclasses import dataclass

from crosstrain.cli.main import main


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def text(self):
        """All that was written, with its line wrapping undone."""
        return " ".join((self.out + self.err).split())

    @property
    def json(self):
        return json.loads(self.out)


def run(arguments):
    out, err, status = io.StringIO(), io.StringIO(), 0
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        try:
            main(shlex.split(arguments) if isinstance(arguments, str) else arguments)
        except SystemExit as exit:
            status = exit.code
    return Ran(status, out.getvalue(), err.getvalue())
