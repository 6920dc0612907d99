"""How rows are written for each kind of scoring server, and how its reply becomes one answer for each."""

import re
from collections.abc import Sequence
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from experimenter.core.models.own import Cell
from experimenter.core.models.parts import ModelPart
from fbd_engine.core.calling import Caller, Refused
from fbd_engine.core.errors import InputError
from fbd_engine.core.language import gettext as _

Row = Sequence[Cell]


class Mlflow(ModelPart):
    kind: Literal["mlflow"] = "mlflow"

    @property
    def name(self) -> str:
        return "MLflow"

    @classmethod
    def at(cls, caller: Caller) -> Self:
        return cls()

    @property
    def inputs(self) -> list[str]:
        """The names that the server declares. This one declares none."""
        return []

    @property
    def width(self) -> int | None:
        """How many inputs it reads by position, if it does. -1 is any number."""
        return None

    def path(self, url: str) -> str:
        return "" if urlsplit(url).path else "/invocations"

    def request(self, names: list[str], types: list[str], rows: list[Row], answer: str | None) -> object:
        return {"dataframe_split": {"columns": names, "data": rows}}

    def answers(self, reply: Any) -> tuple[Any, str | None]:
        """One for each row, and the model's version if the reply gives it. MLflow 1 sent a bare list."""
        return reply.get("predictions") if isinstance(reply, dict) else reply, None


class Tensor(BaseModel):
    name: str
    datatype: str
    shape: list[int]


class _Metadata(BaseModel):
    inputs: list[Tensor] | None = None


class _Output(BaseModel):
    name: str
    shape: list[int] = Field(min_length=1)
    data: list[Any]


class _Inferred(BaseModel, protected_namespaces=(), coerce_numbers_to_str=True):
    model_version: str | None = None
    outputs: list[_Output] = Field(min_length=1)


class OpenInference(ModelPart):
    """Version 2 of the protocol, as KServe, MLServer and Triton speak it."""

    kind: Literal["open_inference"] = "open_inference"
    #: The inputs that its metadata declares.
    tensors: list[Tensor] = []

    @property
    def name(self) -> str:
        return "Open Inference"

    @classmethod
    def at(cls, caller: Caller) -> Self:
        try:
            return cls(tensors=_Metadata.model_validate(caller.get()).inputs or [])
        except ValidationError:
            return cls()
        except Refused as refusal:
            if refusal.status not in (404, 405, 501):
                raise
            return cls()

    @property
    def inputs(self) -> list[str]:
        return [tensor.name for tensor in self.tensors] if self.width is None else []

    @property
    def width(self) -> int | None:
        shape = self.tensors[0].shape if len(self.tensors) == 1 else []
        return shape[1] if len(shape) == 2 and shape[1] != 1 else None

    def path(self, url: str) -> str:
        return "/infer"

    def request(self, names: list[str], types: list[str], rows: list[Row], answer: str | None) -> object:
        asked = {"outputs": [{"name": answer}]} if answer else {}
        if self.width is not None:
            matrix = {"shape": [len(rows), len(names)], "data": [cell for row in rows for cell in row]}
            return {"inputs": [self.tensors[0].model_dump() | matrix], **asked}
        declared, inputs = {tensor.name: tensor for tensor in self.tensors}, []
        for name, datatype, cells in zip(names, types, zip(*rows, strict=True), strict=True):
            tensor = declared.get(name) or Tensor(name=name, datatype=datatype, shape=[-1])
            column = tensor.model_dump() | {"shape": [len(rows), 1][: len(tensor.shape) or 1], "data": cells}
            if tensor.datatype == "BYTES":
                column["parameters"] = {"content_type": "str"}
            inputs.append(column)
        # The content types make MLServer build a DataFrame. The protocol lets other servers ignore them.
        return {"inputs": inputs, "parameters": {"content_type": "pd"}, **asked}

    def answers(self, reply: Any) -> tuple[Any, str | None]:
        try:
            inferred = _Inferred.model_validate(reply)
            outputs = {
                output.name: np.array(output.data, dtype=object).reshape(output.shape).tolist()
                for output in inferred.outputs
            }
            rows = [dict(zip(outputs, row, strict=True)) for row in zip(*outputs.values(), strict=True)]
        except ValueError:
            raise InputError(
                _("The endpoint's answer does not follow the Open Inference protocol. Check its address.")
            ) from None
        return rows, inferred.model_version


Protocol = Annotated[Mlflow | OpenInference, Field(discriminator="kind")]
PROTOCOLS: dict[str, type[Mlflow | OpenInference]] = {"mlflow": Mlflow, "open_inference": OpenInference}
_OF_A_MODEL = re.compile(r"/v2/models/[^/]+(/versions/[^/]+)?$")


def address_of(url: str) -> str:
    """Open Inference has two addresses for a model. This is the one that the other hangs from."""
    base = url.rstrip("/").removesuffix("/infer")
    return base if _OF_A_MODEL.search(base) else url


def spoken_at(url: str) -> str:
    return "open_inference" if _OF_A_MODEL.search(address_of(url)) else "mlflow"
