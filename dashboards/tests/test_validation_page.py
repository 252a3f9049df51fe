import pytest
from ci.fixtures.browser import plotted
from playwright.sync_api import expect

from iosweep.analysis.validation import curve_of, predict, published


def test_a_study_shows_the_models_curves_and_each_checks_role(tab):
    (study,) = (each for each in published() if each.name == "midaw-prefetch")
    tab.goto("/validation?study=list-prefetch-cached")
    tab.get_by_role("link", name=study.name).click()
    expect(tab.get_by_role("heading", name=study.name)).to_be_visible()

    traces, curve = plotted(tab, "study"), curve_of(study)
    lines = {each["name"]: each["y"] for each in traces if each.get("showlegend", True)}
    assert lines == {each.label: pytest.approx(each.y) for each in curve.series}
    points = [each["y"] for each in traces if each["marker"].get("symbol") in ("circle", "diamond")]
    values = [check.value for each in curve.series for _, check in each.measured if check.value]
    assert points == [[value] for value in values]
    assert points

    rows = tab.get_by_role("region", name="Checks").locator("tbody tr")
    said = (
        o.predicted_text + o.error_text + o.verdict + o.check.role for o in predict(study.checks)
    )
    expect(rows).to_contain_text([each.replace("_", " ") for each in said])
