"""Cut a table or a printed text down to what its slide shows."""

import re

from bs4 import BeautifulSoup, Tag

from .limits import MOST_ROWS
from .show import Cut

_DECIMAL = re.compile(r"(?<![\w.])-?\d+\.(\d+)(e[-+]?\d+)?(?![\w.])")
#: In a statsmodels summary, the audience has come for what stands under this heading.
_COEFFICIENTS = re.compile(r"\bcoef +std err\b|\bCoef\. +Std\.Err\.")


def printed(text: str, cut: Cut) -> str:
    if cut.columns:
        raise ValueError("printed text has no columns to choose.")
    lines = cut.keep_rows(text.strip("\n").split("\n"))
    heads = [n for n, line in enumerate(lines) if _COEFFICIENTS.search(line)]
    if heads and not cut.rows and len(lines) > MOST_ROWS:
        lines = lines[heads[0] :]
    if not cut.rows and len(lines) > MOST_ROWS:
        lines[MOST_ROWS - 1 :] = [f"… and {len(lines) - MOST_ROWS + 1} more lines"]
    lines = [line if len(line) <= 120 else f"{line[:119]}…" for line in lines]
    return _rounded("\n".join(lines), cut.digits)


def table(html: str, cut: Cut) -> str:
    soup = BeautifulSoup(html, "html.parser")
    tables = soup("table")
    if len(tables) > 1 and not (cut.rows or cut.columns):
        of_fit = [
            t for t in tables if _COEFFICIENTS.search(t.get_text(" ", strip=True))
        ]
        for other in [t for t in tables if of_fit and t not in of_fit]:
            other.decompose()
    for found in soup("table"):
        if (cut.rows or cut.columns) and found.select("[rowspan], [colspan]"):
            raise ValueError("rows and columns cannot cut a table with merged cells.")
        _lift_index_names(found)
        _drop_row_numbers(found)
        if cut.columns:
            _keep_columns(found, cut.columns)
        _keep_rows(found, cut)
        for cell in found("td"):
            if cell.string == "NaN":
                cell.string = "–"
            elif cell.string:
                cell.string = _rounded(cell.string, cut.digits).strip()
    return str(soup)


def _keep_columns(table: Tag, columns: tuple[str, ...]) -> None:
    head, *_ = rows = [row(["th", "td"]) for row in table("tr")]
    names = [cell.get_text().strip() for cell in head]
    for name in set(columns) - set(names):
        known = ", ".join(filter(None, names))
        raise ValueError(f"the table has no column {name!r}, only {known}.")
    labels = len(table.select("tbody tr:first-child th"))
    for row in rows:
        for name, cell in list(zip(names, row, strict=True))[labels:]:
            if name not in columns:
                cell.decompose()


def _keep_rows(table: Tag, cut: Cut) -> None:
    if (body := table.find("tbody")) is None:
        return
    rows = list(body("tr"))
    kept = cut.keep_rows(rows)
    if not cut.rows and len(rows) > MOST_ROWS:
        kept = rows[: MOST_ROWS - 2]
        caption = Tag(name="caption")
        caption.string = f"The first {len(kept)} rows"
        table.insert(0, caption)
    body.clear()
    body.extend(kept)


def _lift_index_names(table: Tag) -> None:
    """pandas gives the index's names a row of their own, under an empty corner."""
    rows = table.select("thead tr")
    if len(rows) != 2 or len(rows[0]("th")) != len(rows[1]("th")):
        return
    pairs = list(zip(rows[0]("th"), rows[1]("th"), strict=True))
    if not any(above.text and below.text for above, below in pairs):
        for above, below in pairs:
            above.string = above.text or below.text
        rows[1].decompose()


def _drop_row_numbers(table: Tag) -> None:
    """A DataFrame's default index, 0, 1, 2 and so on, tells an audience nothing."""
    first = table.select("tr > th:first-child")
    texts = [cell.get_text().strip() for cell in first]
    if len(first) == len(table("tr")) and texts == [
        "",
        *map(str, range(len(texts) - 1)),
    ]:
        for cell in first:
            cell.decompose()


def _rounded(text: str, digits: int | None) -> str:
    def shorten(number: re.Match[str]) -> str:
        value = float(number[0])
        if digits is None or (len(number[1]) <= digits and not number[2]):
            return number[0]
        # -4.595 may itself be -4.5951 or -4.5949, so no shorter form is surely right.
        if number[1][digits:].rstrip("0") == "5" and not number[2]:
            return number[0].rstrip("0").rjust(len(number[0]))
        short = f"{value:.{digits}f}"
        if value and not float(short):  # a small p-value must not become zero
            short = f"{value:.1g}"
        return short.rjust(len(number[0]))

    return _DECIMAL.sub(shorten, text)
