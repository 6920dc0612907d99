#!/usr/bin/env python
"""The same entry point as the ``fbd`` command."""

import sys

from fbd_engine.cli import main

if __name__ == "__main__":
    sys.exit(main())
