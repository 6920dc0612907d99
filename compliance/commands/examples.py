"""The child of ``fbd serve --demo`` that makes the examples."""

import sys

from fbd_engine.commands import children, join_installation


def main(_argv: list[str]) -> int:
    children.exit_with_parent()
    join_installation(checked=True)
    from compliance.example import portfolio

    return 0 if portfolio.complete(lambda line: print(line, file=sys.stderr, flush=True)) else 1
