import sys

from fbd_engine.cli import main

sys.exit(main())
