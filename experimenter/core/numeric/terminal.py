"""An audit of numbers or ranks as text for a terminal."""

from typing import Any

from experimenter.core import plaintext
from experimenter.core.numeric.metrics import NUMERIC_METRICS
from experimenter.core.numeric.report import report
from experimenter.core.report import first_metric


def _joined(cell: dict[str, str]) -> str:
    return f"{cell['value']} [{cell['detail']}]" if cell["detail"] else cell["value"]


def audit_text(audit: dict[str, Any]) -> str:
    shown = report(
        {"audit": audit}, primary=first_metric(audit), labels={name: name for name in NUMERIC_METRICS}
    )
    rows = audit["rows"]
    left = "".join(f", {count:,} left out with {reason}" for reason, count in rows["excluded"].items())
    parts = [shown["headline"], f"Rows: {rows['read']:,} read, {rows['used']:,} used{left}."]
    for section in shown["sections"]:
        groups = [
            [each["name"] + " (small)" * each["small"], f"{each['n']:,}", *map(_joined, each["cells"])]
            for each in section["groups"]
        ]
        checks = [
            [
                each["label"],
                _joined({"value": each["value"], "detail": each["interval"]}),
                each["limit"],
                "; ".join(filter(None, [each["verdict"], each["reason"]])),
            ]
            for each in section["judged"] + section["reported"]
        ]
        columns = ["group", "n", *(each["name"].lower() for each in section["columns"])]
        parts += [
            f"By {section['title']}, with 95% intervals\n{plaintext.table(columns, groups)}",
            plaintext.table(["metric", "between groups", "limit", "verdict"], checks),
        ]
        for each in section["strata"]:
            cells = [[row["name"], *map(_joined, row["cells"])] for row in each["rows"]]
            parts.append(f"  {each['title']}\n{plaintext.table(['', *each['columns']], cells)}")
    verdict = f"Verdict: {audit['verdict'] or 'none, as no limit was set'}"
    return plaintext.printable("\n\n".join([*parts, "\n".join(shown["further"]), verdict]))
