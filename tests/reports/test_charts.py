from xml.etree import ElementTree

import pytest

from bownership.reports.charts import line_chart


@pytest.mark.parametrize("log_x", [False, True])
def test_users_names_stay_text_and_the_same_chart_gives_the_same_bytes(log_x):
    lines = {"_a $x^$ <b>\x01\u732b": [(1, 2), (30, 4)], "empty": []}
    chart = line_chart(lines, "x", "y", log_x)
    texts = {element.text for element in ElementTree.fromstring(chart).iter()}
    assert {"_a $x^$ <b> \u732b", "empty"} <= texts
    assert chart == line_chart(lines, "x", "y", log_x)
    assert line_chart({"empty": []}, "x", "y", log_x).startswith("<svg")
