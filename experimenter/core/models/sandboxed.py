"""The child process that loads and runs model files. It answers one line of JSON with another."""

import base64
import json
import math
import os
import sys
from contextlib import suppress
from dataclasses import asdict
from functools import lru_cache
from pathlib import Path
from typing import Any

if __name__ == "__main__":
    # It is started with no PYTHONPATH, and must run the same copy of the product as its parent.
    sys.path.insert(0, str(Path(__file__).parents[3]))

from experimenter.core.models.formats import Inputs, Refused, answers, effects, module_of


@lru_cache(maxsize=2)
def _load(format: str, data: str) -> Any:
    return module_of(format).load(base64.b64decode(data))


def _answer(action: str, format: str, data: str, **more: Any) -> Any:
    module = module_of(format)
    if action == "other_version":
        return module.other_version(base64.b64decode(data))
    model = _load(format, data)
    if action == "describe":
        return asdict(module.describe(model))
    inputs = Inputs(more.pop("cells"), more.pop("levels"), more.pop("classifies"))
    if action == "contributions":
        return effects(module, model, inputs)
    if action == "fit":
        return module.fit(model, inputs, **more)
    return answers(module, model, inputs, **more).tolist()


def serve(seconds: float, mebibytes: float) -> None:
    # Windows has neither limit, and there the parent's clock is the only one.
    with suppress(ImportError, ValueError, OSError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (int(mebibytes * 2**20),) * 2)
    # Compiled libraries print straight to the descriptor.
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    for line in sys.stdin:
        _alarm(math.ceil(seconds) + 1)
        try:
            reply = {"result": _answer(**json.loads(line))}
        except Refused as error:
            reply = {"refused": error.reason, "values": error.values}
        except ModuleNotFoundError as error:
            reply = {"absent": error.name}
        except (MemoryError, ImportError):
            return
        except Exception as error:
            reply = {"refused": "failed", "values": {"cause": f"{type(error).__name__}: {str(error)[:300]}"}}
        _alarm(0)
        print(json.dumps(reply, default=str), file=replies, flush=True)


def _alarm(seconds: int) -> None:
    """Ends a hung child even if its parent was killed first."""
    import signal

    if hasattr(signal, "alarm"):
        signal.alarm(seconds)


if __name__ == "__main__":
    serve(*map(float, sys.argv[1:]))
