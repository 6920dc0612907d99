"""What an audit rests on: the rows that it used, and what counts as favourable."""

from experimenter.core.stats.results import AuditResult, Favourable
from fbd_engine.core.language import gettext as _
from fbd_engine.core.language import gettext_noop
from fbd_engine.core.text import quoted

_LEFT_OUT = {
    "no decision": gettext_noop("Left out, with no decision: {count:,}."),
    "no outcome": gettext_noop("Left out, with no outcome: {count:,}."),
    "no value": gettext_noop("Left out, with no value: {count:,}."),
    "no weight": gettext_noop("Left out, with no weight: {count:,}."),
    "not kept": gettext_noop("Not among the rows to keep: {count:,}."),
}


def rows_used(audit: AuditResult) -> str:
    rows = audit.rows
    if audit.measure or rows.with_outcome in (0, rows.used):
        used = _("{used:,} of {read:,} rows were used.")
    else:
        used = _("{used:,} of {read:,} rows were used, and {known:,} have an outcome to compare with.")
    sentences = [used.format(used=rows.used, read=rows.read, known=rows.with_outcome)]
    if rows.people:
        sentences.append(_("They stand for {count:,} people.").format(count=rows.people))
    sentences += [_(_LEFT_OUT[reason]).format(count=count) for reason, count in rows.excluded.items()]
    return " ".join(sentences)


def favourable(chosen: Favourable) -> str:
    if chosen.below is not None:
        return _("A “{column}” below {cutoff:g} is favourable.").format(
            column=chosen.column, cutoff=chosen.below
        )
    if chosen.at_least is not None:
        sentence = _("A “{column}” of {cutoff:g} or more is favourable.")
        return sentence.format(column=chosen.column, cutoff=chosen.at_least)
    sentence = _("In “{column}”, {labels} is favourable.")
    return sentence.format(column=chosen.column, labels=quoted(chosen.labels, joiner="or"))
