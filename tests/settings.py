"""The product's settings, on a throwaway data folder."""

import atexit
import os
import shutil
import tempfile

os.environ["FBD_DATA_DIR"] = tempfile.mkdtemp(prefix="fbd-tests-")
atexit.register(shutil.rmtree, os.environ["FBD_DATA_DIR"], ignore_errors=True)
# Tests run side by side, and thread pools that each take every core slow them many times over.
os.environ.setdefault("OMP_NUM_THREADS", "1")

# Tests must never reach an installation's own database, queue, bucket, provider or mail server.
for name in list(os.environ):
    if name == "DATABASE_URL" or (
        name.startswith("FBD_") and not name.startswith(("FBD_TEST_", "FBD_DATA_DIR"))
    ):
        del os.environ[name]

from fbd_engine import backends  # noqa: E402
from fbd_engine.settings import *  # noqa: E402, F403

if os.environ.get("FBD_TEST_DATABASE") == "postgresql":
    # tests/conftest.py starts the server, and fills in its port.
    DATABASES = {"default": backends.database("postgresql://fbd@127.0.0.1:1/fbd", None)}

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Otherwise every new test client lists all the static files first. Real servers in tests use the default.
WHITENOISE_AUTOREFRESH = True
