"""An audit's verdicts as JUnit XML, which CI servers display as test results."""

from xml.etree import ElementTree

from experimenter.core.reports import phrases
from experimenter.core.reports.roles import what_is_favourable
from experimenter.core.stats.results import AuditResult
from fbd_engine.core.language import gettext as _
from fbd_engine.core.metrics import METRICS
from fbd_engine.core.text import clean_text
from fbd_engine.core.verdicts import Verdict


def _text(words: str) -> str:
    """XML cannot hold control characters, or the last two of the basic plane."""
    return clean_text(words, "text", limit=10**9, required=False).translate({0xFFFE: " ", 0xFFFF: " "})


def report(audit: AuditResult, name: str) -> bytes:
    """One test for each limit and grouping. Only a pass passes, so nothing is ever marked as skipped."""
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(root, "testsuite", name=_text(name), errors="0", skipped="0")
    favourable = what_is_favourable(audit)
    for grouping in audit.groupings:
        for check in grouping.checks:
            if check.verdict is None:
                continue
            case = ElementTree.SubElement(
                suite, "testcase", classname=check.metric, name=_text(f"by {grouping.title}")
            )
            finding = _text(
                f"{METRICS[check.metric].label}. {phrases.finding_with_doubts(check)} {favourable}"
            )
            if check.verdict != Verdict.PASS:
                ElementTree.SubElement(case, "failure", type=check.verdict, message=finding).text = finding
                continue
            if check.not_judged:
                finding += " " + _("Not judged: {groups}.").format(groups=", ".join(check.not_judged))
            ElementTree.SubElement(case, "system-out").text = _text(finding)
    for element in (root, suite):
        element.attrib |= {"tests": str(len(suite)), "failures": str(len(suite.findall("*/failure")))}
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True))
