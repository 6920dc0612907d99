from collections.abc import Mapping, Sequence

import pandas as pd

from experimenter.core.analyses.raters.examining import examine
from experimenter.core.analyses.raters.ratings import Columns, prepare
from experimenter.core.analyses.raters.results import AgreementResult
from experimenter.core.observations.groups import MIN_GROUP
from experimenter.core.observations.roles import as_list
from experimenter.core.public.reading import check_min_group, settled
from experimenter.core.public.results import Result
from experimenter.core.reports import raters
from experimenter.core.tables import values
from fbd_engine.core.blocks import Block


class Agreement(Result[AgreementResult]):
    def _blocks(self) -> list[Block]:
        return raters.report(self._content)


def agreement(
    frame: pd.DataFrame,
    *,
    item: str,
    rater: str,
    label: str,
    level: str = "nominal",
    order: Sequence[object] = (),
    favourable: Sequence[object] = (),
    sensitive: Sequence[str] = (),
    bands: Mapping[str, Sequence[float]] | None = None,
    rater_group: Sequence[str] = (),
    role: str | None = None,
    model_judge: Sequence[object] = (),
    decision: str | None = None,
    favourable_decision: Sequence[object] = (),
    missing: Sequence[object] = (),
    limits: Mapping[str, float] | None = None,
    min_group: int = MIN_GROUP,
    decimal: str | None = None,
) -> Agreement:
    """Krippendorff's alpha and the raters' biases, from a table with one row for each rating.

    Alpha is 1 for perfect agreement and 0 for that of chance. It cannot show a bias that all raters share.

    Args:
        frame: The table. Ratings may be missing, and a rater may rate an item more than once.
        item: The column of what was rated.
        rater: The column of who rated it.
        label: The column of the rating.
        level: The kind of scale: ``nominal``, ``ordinal`` or ``interval``.
        order: An ordinal scale's labels, lowest first. Numbers need none.
        favourable: The labels that are good for the person. Built labels need them, and so do severity
            and bias on a nominal scale.
        sensitive: The columns of the groups of the person that an item is about.
        bands: By sensitive column, the cuts that group its numbers, such as ``{"age": [25, 60]}``.
        rater_group: The columns that put the raters into groups, such as their team.
        role: The column of the rater's role, such as expert or model.
        model_judge: The raters or roles that are models. Each is compared with people, and left out of
            their agreement.
        decision: The column of what the system decided about the item, to test its error rates against
            each choice of labels.
        favourable_decision: The decisions in the person's favour, if not those in ``favourable``.
        missing: Cells that mean "not known", in any column but those of the item and the rater.
        limits: The least ``alpha``, the most ``rater_bias`` and ``model_judge``, and an audit's metrics
            for the labels that are built from the ratings.
        min_group: A group with fewer items can fail a limit, but a pass does not speak for it.
        decimal: ``point`` or ``comma``, for a column of text whose numbers can be read both ways.

    Raises:
        ValueError: The table or an argument cannot be used. The message names the cause and the fix.

    Example:
        Two raters agree on 90 essays in 100.

        >>> import pandas as pd
        >>> from experimenter.core import agreement
        >>> ann = ["pass"] * 50 + ["fail"] * 50
        >>> bob = ["pass"] * 45 + ["fail"] * 50 + ["pass"] * 5
        >>> frame = pd.DataFrame({"essay": range(100), "ann": ann, "bob": bob}).melt("essay")
        >>> result = agreement(frame, item="essay", rater="variable", label="value", limits={"alpha": 0.6})
        >>> round(result.to_dict()["alpha"]["value"], 3), result.to_dict()["verdict"]
        (0.801, 'pass')
    """
    check_min_group(min_group)

    def texts(given: object) -> list[str]:
        return [values.as_text(value) for value in as_list(given)]

    columns = Columns(
        item=str(item),
        rater=str(rater),
        label=str(label),
        level=level,
        order=texts(order),
        favourable=texts(favourable),
        sensitive=[str(name) for name in as_list(sensitive)],
        bands={str(name): as_list(cuts) for name, cuts in (bands or {}).items()},
        rater_group=[str(name) for name in as_list(rater_group)],
        role=None if role is None else str(role),
        model_judge=texts(model_judge),
        decision=None if decision is None else str(decision),
        favourable_decision=texts(favourable_decision),
        missing=texts(missing),
    )
    frame = settled(frame, locals(), columns.names)
    return Agreement(examine(prepare(frame, columns), limits or {}, min_group=int(min_group)))
