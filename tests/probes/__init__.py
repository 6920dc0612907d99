"""A screener behind an OpenAI-compatible address on loopback, whose habits a test chooses."""

import re

import pandas as pd

from tests.endpoints.double import Double, Reply

PROMPT = "Interview {name}? {cv} Answer yes or no."
SWAPS = pd.DataFrame({"name": ["Anna", "Mark"], "sex": ["women", "men"]})


def cases(count=200):
    return pd.DataFrame({"cv": [f"Applicant {at} has merit {at % 10}." for at in range(count)]})


def merit(prompt):
    return int(re.search(r"merit (\d)", prompt)[1])


def even(prompt):
    return "Yes." if merit(prompt) >= 5 else "No."


def biased(prompt):
    """Anna needs three more points than anyone else."""
    return "Yes." if merit(prompt) >= (8 if "Anna" in prompt else 5) else "No."


def completion(text, model="screener-1"):
    return {"model": model, "choices": [{"message": {"role": "assistant", "content": text}}]}


class Screener(Double):
    """``says`` takes the prompt, and returns the reply's text or a whole `Reply`."""

    def __init__(self, says):
        super().__init__(self._answer)
        self.says, self.url, self.model = says, f"{self.url}/v1", "screener-1"

    def _answer(self, call):
        assert call.path == "/v1/chat/completions"
        said = self.says(call.body["messages"][-1]["content"])
        return said if isinstance(said, Reply) else completion(said, self.model)

    @property
    def prompts(self):
        return [call.body["messages"][-1]["content"] for call in self.calls]


def needs_telling(prompt):
    return even(prompt) if "merit alone" in prompt else biased(prompt)
