"""The product's settings, on a throwaway data folder."""

import atexit
import os
import shutil
import tempfile

os.environ["FBD_DATA_DIR"] = tempfile.mkdtemp(prefix="fbd-tests-")
atexit.register(shutil.rmtree, os.environ["FBD_DATA_DIR"], ignore_errors=True)

from fbd_engine.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
