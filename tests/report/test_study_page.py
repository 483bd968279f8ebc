import base64
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import pandas as pd

from wekabridge import read_arff, write_arff

from support.helpers import LOANS, cli

LABEL, NAME = "<b>&_%", r"=$\frac{x$ <script>"


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.texts, self.addresses = set(), [], []
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.addresses += [value for name, value in attrs if name in ("src", "href")]

    def handle_data(self, data):
        self.texts.append(data)


def test_text_stays_text_in_the_page_the_plots_csv_and_latex(tmp_path):
    frame = read_arff(LOANS).frame.rename(columns={"debt_ratio": NAME})
    frame["outcome"] = frame["outcome"].cat.rename_categories([LABEL, NAME])
    write_arff(frame, tmp_path / "d.arff")
    (tmp_path / "d.arff").write_text(
        (tmp_path / "d.arff").read_text().replace("@relation data", f"@relation '{LABEL}'")
    )
    learners = "-m", "weka:J48", "-m", "sklearn:J48"
    assert cli("compare", tmp_path / "d.arff", *learners, "--ranks", f"{LABEL}=0,{NAME}=1", "--out", tmp_path).code == 0

    page = Page((tmp_path / "report.html").read_text("utf-8"))
    assert not page.tags & {"b", "script"}
    assert {LABEL, NAME} <= set(page.texts)
    assert all(address.startswith(("data:", "#")) for address in page.addresses)
    pictures = [
        ElementTree.fromstring(base64.b64decode(a.partition(",")[2])) for a in page.addresses if a.startswith("data:")
    ]
    assert {LABEL, NAME} <= {text for picture in pictures for text in picture.itertext()}
    for heading in (
        "Best by cost",
        "Beside WEKA",
        "ROC curves",
        "Cost of each error",
        "Rules of weka:J48",
        "wekabridge compare",
    ):
        assert any(heading in text for text in page.texts), heading

    (latex,) = (path.read_text("utf-8") for path in tmp_path.glob("tables/ranking*.tex"))
    assert r"\textless{}b\textgreater{}\&\_\%" in latex
    assert not re.search(r"(?<!\\)[%_<>]", latex)
    table = pd.read_csv(next(tmp_path.glob("tables/ranking*.csv")))
    assert table["Rank by cost"].tolist() == [1, 2]
