"""Each renderer shows a document, and keeps users' text as text."""

from wekabridge.report.document import BlankLine, Heading, Paragraph, Preformatted, Table, abridged, for_command_line
from wekabridge.report.pages import Footnotes, MarkedCell, MarkedTable, Section, VerdictHeading, to_html, to_page
from wekabridge.report.table_files import to_latex
from wekabridge.report.terminal import to_text

ODD = "<x>[red]\x1b[2J"
"""Markup to a browser and to Rich, and a command to a terminal."""
BLOCKS = [Heading(ODD), Paragraph(ODD, "bad"), Preformatted(ODD), BlankLine(), Table([ODD, ODD], [[ODD, ODD]])]


def test_the_terminal_reads_no_markup_and_no_control_codes():
    assert to_text(BLOCKS).count(r"<x>[red]\x1b[2J") == 7


def test_html_escapes_every_block():
    escaped = r"&lt;x&gt;[red]\x1b[2J"
    assert to_html(BLOCKS).count(escaped) == 7
    marked = MarkedTable([[MarkedCell(ODD, "differs", [ODD], [1])]], [ODD])
    page = to_page(ODD, [*BLOCKS, Section(ODD), VerdictHeading(ODD, "differs", "a"), marked, Footnotes([ODD])])
    assert page.count(escaped) == 15 and "Made by wekabridge " in page


def test_latex_escapes_commands():
    assert r"{}\textbackslash{}input\{a\} & 5\% \\" in to_latex(Table(["a", "b"], [[r"\input{a}", "5%"]]))


def test_figures_are_aligned_right_and_never_cut():
    lines = to_text([Table(["Class", "N", "Share"], [["a", "5", "9" * 120], ["bb", "100", "0.5"]])]).splitlines()
    assert lines[2:] == ["a        5  " + "9" * 120, "bb     100  " + "0.5".rjust(120)]


def test_the_command_line_names_flags_in_messages_but_not_in_data():
    labels, causes = Table(["Label"], [["`seed`"]]), Table(["Cause"], [["Give `seed`."]], has_messages=True)
    worded = list(for_command_line([Paragraph("Give `class_name`."), labels, causes]))
    assert (worded[0].text, worded[1], worded[2].rows) == ("Give --class.", labels, [["Give --seed."]])


def test_a_long_document_keeps_its_start_and_its_end():
    texts = [block.text for block in abridged(Paragraph(str(number)) for number in range(200))]
    assert texts == [*map(str, range(120)), "... and 60 more lines", *map(str, range(180, 200))]
