"""What a simulation needs of the process: signals, a place for progress, and an orderly end."""

import atexit
import contextlib
import shutil
import signal
import sys
import threading
from collections.abc import Callable, Iterator

from meanfree import _core

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGUSR1)

# What is to be done at the end, for each simulation that is still open.
closers: list[Callable[[], None]] = []


@contextlib.contextmanager
def noting_signals(noted: list[int]) -> Iterator[None]:
    """Signals that would end the script go into the list instead, so that the run can stop in good order."""
    before = {}
    if threading.current_thread() is threading.main_thread():
        for number in STOP_SIGNALS:
            if signal.getsignal(number) not in (signal.SIG_IGN, None):
                before[number] = signal.signal(number, lambda caught, _: noted.append(caught))
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def write(text: str) -> None:
    with contextlib.suppress(OSError):
        print(text, end="", flush=True)


def columns() -> int:
    """For a progress bar, or 0 for a log."""
    if sys.stdout is not None and sys.stdout.isatty():
        return shutil.get_terminal_size().columns
    return 100 if "ipykernel" in sys.modules else 0


def is_failing() -> bool:
    """Whether a rank is ending on an exception. The others may be in a call that it will never join."""
    return hasattr(sys, "last_value") and _core.rank()[1] > 1


@atexit.register
def _leave() -> None:
    if is_failing():
        return
    while closers:
        closers[0]()
    _core.leave()
