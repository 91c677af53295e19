"""The command line."""

import signal
import sys

from meanfree import _core


def main() -> int:
    for number in (signal.SIGINT, signal.SIGPIPE):
        signal.signal(number, signal.SIG_DFL)
    return _core.main(["meanfree", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
