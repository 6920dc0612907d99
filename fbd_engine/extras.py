"""The optional packages, and a line that installs them from any folder."""

import sys

#: As in pyproject.toml. No index has the product itself, so the line names what each extra requires.
REQUIREMENTS = {
    "catboost": ["catboost~=1.2"],
    "explain": ["shap~=0.51"],
    "lightgbm": ["lightgbm~=4.7"],
    "onnx": ["onnx~=1.24", "onnxruntime~=1.32"],
    "postgres": ["psycopg[binary]~=3.3"],
    "rq": ["django-tasks-rq~=0.12.0"],
    "s3": ["boto3~=1.37", "django-storages[s3]~=1.14"],
    "sign": ["pyhanko~=0.38"],
    "sql": ["sqlalchemy~=2.1"],
    "xgboost": ["xgboost-cpu~=3.2; sys_platform != 'darwin'", "xgboost~=3.2; sys_platform == 'darwin'"],
}


def install_line(extra: str) -> str:
    """In double quotes, which Windows' shells read too."""
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    return " ".join([python, "-m pip install", *(f'"{name}"' for name in REQUIREMENTS[extra])])
