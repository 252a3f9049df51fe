"""A night's report as JUnit XML: a test case for each spec, and one for accuracy."""

import re
from collections.abc import Sequence
from xml.etree import ElementTree

from iosweep.analysis.regression.report import Report

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def junit(report: Report) -> bytes:
    """A regression is a failure, and what could not be compared an error, unless accepted."""
    root = ElementTree.Element("testsuites")
    suite = ElementTree.SubElement(
        root, "testsuite", name="iosweep regress", timestamp=report["started_at"][:19]
    )
    for spec in report["specs"]:
        unfinished = spec["verdict"] == "incomplete" and not spec["problems"]
        problems = report["problems"] if unfinished else spec["problems"]
        _add_case(suite, report, spec["name"], problems)
    _add_case(suite, report, None, report["problems"])
    for counter, path in (("tests", "*"), ("failures", "*/failure"), ("errors", "*/error")):
        for element in (root, suite):
            element.set(counter, str(len(suite.findall(path))))
    ElementTree.indent(root)
    text = _NOT_XML.sub("?", ElementTree.tostring(root, encoding="unicode"))
    return f'<?xml version="1.0" encoding="utf-8"?>\n{text}\n'.encode()


def _add_case(
    suite: ElementTree.Element, report: Report, spec: str | None, problems: Sequence[str]
) -> None:
    name, kind = (spec, "spec") if spec else ("published measurements", "accuracy")
    case = ElementTree.SubElement(suite, "testcase", classname=f"iosweep.{kind}", name=name)
    worse, better, changed = (
        [finding["summary"] for finding in findings if finding["spec"] == spec]
        for findings in (report["regressions"], report["improvements"], report["changes"])
    )
    faults = [*worse, *problems]
    notes = [*(f"Better: {line}" for line in better), *(f"Changed: {line}" for line in changed)]
    if report["accepted"]:
        notes += [f"Accepted: {line}" for line in faults]
    elif faults:
        fault = ElementTree.SubElement(case, "failure" if worse else "error", message=faults[0])
        fault.text = "\n".join(faults)
    if notes:
        ElementTree.SubElement(case, "system-out").text = "\n".join(notes)
