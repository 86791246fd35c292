"""A table or a printed text, as a slide shows it."""

import pandas as pd
import statsmodels.formula.api as smf
from bs4 import BeautifulSoup

from course_lib import load
from course_tools.publish.slides import outputs
from course_tools.publish.slides.show import Cut


def test_a_number_that_may_have_been_rounded_is_not_rounded_the_wrong_way():
    shown = outputs.printed("-4.595 2.6750 -4.5951 0.00002", Cut(digits=2))
    assert shown.split() == ["-4.595", "2.675", "-4.60", "2e-05"]


def test_a_named_index_shares_the_header_row_and_a_gap_is_a_dash():
    table = pd.DataFrame({"dose": [1, 2], "p": [None, 0.25]}).set_index("dose")
    soup = BeautifulSoup(outputs.table(table.to_html(), Cut()), "html.parser")
    rows = [[cell.text for cell in row(["th", "td"])] for row in soup("tr")]
    assert rows == [["dose", "p"], ["1", "–"], ["2", "0.25"]]


def test_a_summary_shows_its_coefficients():
    summary = (
        smf.logit("low ~ age + lwt + smoke", load("birthwt")).fit(disp=0).summary()
    )
    html = outputs.table(summary.as_html(), Cut())
    for shown in (html, outputs.printed(summary.as_text(), Cut())):
        assert "std err" in shown and "smoke" in shown and "Date:" not in shown
