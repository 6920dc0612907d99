"""A small loan model, and what each kind of server would answer for it."""

import numpy as np
import pandas as pd

from tests.endpoints.double import Reply

INPUTS = ["income", "debt", "district"]


def chance(frame, shift=0.0):
    income, debt = (pd.to_numeric(frame[name].replace("", None)).fillna(0) for name in ("income", "debt"))
    return 1 / (1 + np.exp(-(1.6 * income - debt + 0.4 * (frame["district"] == "north") + shift))).to_numpy()


def frame_in(call):
    if "dataframe_split" in call.body:
        return pd.DataFrame(**call.body["dataframe_split"])
    return pd.DataFrame({tensor["name"]: tensor["data"] for tensor in call.body["inputs"]})


def rows_sent(server):
    frames = [frame_in(call) for call in server.calls if call.body]
    return pd.concat(frames) if frames else pd.DataFrame()


def mlflow(written=lambda p: [1 - p, p], shift=0.0):
    return lambda call: {"predictions": [written(p) for p in chance(frame_in(call), shift).tolist()]}


def open_inference(predict, inputs=None, version="3"):
    """``predict`` takes a call, and gives each output's array by its name."""

    def answer(call):
        if call.method == "GET":
            return {"name": "loans", "inputs": inputs} if inputs else Reply({"error": "none"}, 404)
        for tensor in call.body["inputs"]:
            assert np.prod(tensor["shape"]) == len(tensor["data"])
        outputs = [
            {"name": name, "shape": array.shape, "datatype": "FP64", "data": array.ravel().tolist()}
            for name, array in predict(call).items()
        ]
        return {"model_name": "loans", "model_version": version, "outputs": outputs}

    return answer
