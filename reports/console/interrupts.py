"""Imported before all else, so that Ctrl-C gives no traceback while the rest is loading."""

import sys

_usual_hook = sys.excepthook


def _hook(kind: type[BaseException], error: BaseException, trace: object) -> None:
    if issubclass(kind, KeyboardInterrupt):
        print("Interrupted.", file=sys.stderr)
    else:
        _usual_hook(kind, error, error.__traceback__)


sys.excepthook = _hook
