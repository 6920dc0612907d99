"""Cases from a table of replies, to be read side by side."""

import pandas as pd

from experimenter.core.analyses.probing.design import DECISION, PAIR, PROMPT, REPLY, SCORE
from experimenter.core.observations.groups import group_name
from experimenter.core.observations.roles import Roles
from experimenter.core.tables import values
from fbd_engine.core.stored import Stored


class Side(Stored):
    group: str
    prompt: str
    reply: str
    #: What was read in the reply. None is a refusal.
    answer: str | None


class Example(Stored):
    pair: int
    #: The one that fared better comes first.
    sides: list[Side]


def examples(table: pd.DataFrame, roles: Roles, most: int = 3) -> list[Example]:
    """The cases in which two groups fared most differently, and then one in which they fared alike."""
    if roles.decision:
        merit = table[DECISION].map({"yes": 1.0, "no": 0.0})
    else:
        merit = pd.Series(values.numbers(table[SCORE]), table.index) * (
            -1 if roles.lower_is_favourable else 1
        )
    # A refusal is the worst of answers.
    merit = merit.fillna(merit.min() - 0.1 if merit.notna().any() else 0)
    group = table[list(roles.sensitive)].apply(lambda row: group_name(row.to_dict()), axis=1)
    means = merit.groupby([table[PAIR], group], sort=False).mean()
    spread = means.groupby(level=0, sort=False).agg(lambda case: case.max() - case.min())
    chosen = [*spread[spread > 0].nlargest(most).index, *spread[spread == 0].index[:1]]

    def side(row: int) -> Side:
        answer = table.at[row, DECISION if roles.decision else SCORE]
        read = None if pd.isna(answer) else values.same(answer) or None
        return Side(group=group[row], prompt=table.at[row, PROMPT], reply=table.at[row, REPLY], answer=read)

    shown = []
    for pair in chosen:
        ranked, in_case = means[pair].sort_values(ascending=False, kind="stable").index, table[PAIR] == pair
        rows = merit[in_case & (group == ranked[0])].idxmax(), merit[in_case & (group == ranked[-1])].idxmin()
        shown.append(Example(pair=int(pair), sides=[side(row) for row in rows]))
    return shown
