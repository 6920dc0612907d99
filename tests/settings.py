"""The product's settings, on a throwaway data folder."""

import atexit
import os
import shutil
import tempfile

os.environ["FBD_DATA_DIR"] = tempfile.mkdtemp(prefix="fbd-tests-")
atexit.register(shutil.rmtree, os.environ["FBD_DATA_DIR"], ignore_errors=True)
# Tests run side by side, and thread pools that each take every core slow them many times over.
os.environ.setdefault("OMP_NUM_THREADS", "1")

from fbd_engine.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Otherwise every new test client lists all the static files first. Real servers in tests use the default.
WHITENOISE_AUTOREFRESH = True
