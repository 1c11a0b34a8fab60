"""The entry point: it turns what users can put right into a message and exit status 2."""

import gc
import sys

from ..messages.errors import UserError
from ..messages.language import speaking
from ..runtime.files import cause_of
from ..runtime.pools import collect_seldom, use_one_thread
from .commands import app


def main() -> None:
    use_one_thread()
    collect_seldom()
    for stream in (sys.stdout, sys.stderr):  # a GBK or cp1252 console lacks some characters
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    with speaking("auto"):
        try:
            app(windows_expand_args=False)  # or data[1].xlsx would be a wildcard there
        except UserError as error:
            _fail(error)
        except OSError as error:
            _fail(UserError("files.cannot_use", path=error.filename or "", cause=cause_of(error)))
        except MemoryError:
            _fail(UserError("run.out_of_memory"))
        finally:
            gc.freeze()  # spares the exit a sweep of every object


def _fail(error: UserError) -> None:
    print(error.message.shown(), file=sys.stderr)
    sys.exit(2)
