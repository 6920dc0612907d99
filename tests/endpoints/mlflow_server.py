"""MLflow's own scoring server, with three of its saved models under one port. Run with the port."""

import os
import sys

os.environ["MLFLOW_DISABLE_TELEMETRY"] = "true"

if __name__ == "__main__":
    import mlflow.sklearn
    import uvicorn
    from fastapi import FastAPI
    from mlflow.models import infer_signature
    from mlflow.pyfunc import load_model, scoring_server

    from tests.own_models import INPUTS, OLD, scikit_learn

    app = FastAPI()
    for name, model, options in (
        ("labels", scikit_learn(), {"signature": infer_signature(OLD[INPUTS])}),
        ("probabilities", scikit_learn(), {"pyfunc_predict_fn": "predict_proba"}),
        ("numbers", scikit_learn(number=True), {}),
    ):
        mlflow.sklearn.save_model(
            model, name, pip_requirements=[], serialization_format="cloudpickle", **options
        )
        app.mount(f"/{name}", scoring_server.init(load_model(name)))
    uvicorn.run(app, host="127.0.0.1", port=int(sys.argv[1]), log_level="warning")
