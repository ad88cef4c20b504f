import json

import pytest

from wengu.core.errors import ToolError
from wengu.tools.tables.operations import apply
from wengu.tools.tables.table import parse_table

SALES = 'who,state,qty,price\nAnn,paid,2,$1.50\nBob,void,1,9\n"Lee, C",Paid,3,10\n'
NOTES = "# costs\nink 30\npen: 12 each\nink 30\n"
PAID = {"keep": {"column": "state", "equals": "paid"}}


@pytest.mark.parametrize(
    ("text", "operations", "expected"),
    [
        (SALES, [PAID, {"sum": True, "column": ["qty", "price"]}], "33.00"),
        (SALES, [{"drop": {"column": "price", "above": 5}}, {"count": True}], "1"),
        (SALES, [{"sort": True, "column": "price", "descending": True}, {"columns": "who"}, {"first": 1}],
         "who\nLee, C"),
        (SALES, [{"lower": True}, {"count": True, "by": "state"}], "state,count\npaid,2\nvoid,1"),
        (NOTES, [{"drop": {"starts": "#"}}, {"unique": True}, {"join": "; "}], "ink 30; pen: 12 each"),
        (NOTES, [{"figures": True}, {"sum": True}], "72"),
        (SALES, [{"drop": {"column": "qty", "at_least": "qty", "of_row": True}}, {"heading": "None"}],
         "None\nwho,state,qty,price"),
        (NOTES, [{"figures": True}, {"negate": {"below": 20}}, {"sum": True}], "48"),
        (SALES, [{"share": {"drop": {"column": "who", "equals": "Lee, C"}}, "column": "qty"}], "50"),
        (NOTES, [{"words": True}, {"count": True}], "9"),
    ],
)  # fmt: skip
def test_operations_apply_in_order(text, operations, expected):
    assert apply(parse_table(text, has_header=text is SALES), operations).as_text() == expected


@pytest.mark.parametrize(
    ("operations", "cause"),
    [
        ([{"sum": True, "column": "cost"}], "The columns are: who, state"),
        ([{"sum": True, "column": "who"}], "'Ann' is not a number"),
        ([{"keep": {"column": "who", "equals": "Zed"}, "required": True}], "No row matches Zed"),
        ([{"share": "paid"}], "needs a keep or a drop"),
        ([{"explode": True}], "names no operation"),
        ([{"count": True}] * 31, "at most 30"),
    ],
)
def test_a_bad_query_names_its_cause(operations, cause):
    with pytest.raises(ToolError, match=cause):
        apply(parse_table(SALES, has_header=True), operations)


@pytest.mark.parametrize(
    ("last", "operations", "expected"),
    [
        ("Total,12", [], "12"),
        ("Total,12", [{"skip_last": 1}], "12"),
        ("合计,99", [], "12"),
        ("Total,40", [], "52"),  # a firm of that name
        ("Total,12", [{"keep": {"column": "firm", "equals": "total"}}], "12"),
    ],
)
def test_a_files_own_total_is_not_counted_again(last, operations, expected):
    table = parse_table(f"firm,sum\nEsso,5\nShell,7\n{last}\n", has_header=True)

    assert apply(table, [*operations, {"sum": True, "column": "sum"}]).as_text() == expected


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("Esso,1,5,\nShell,2,7,late\nTotal,1,40,", "52"),
        ("Esso,1,5,x\nTotal,1,40,x", "45"),
        ("Esso,0,5,x\nShell,0,7,x\nTotal,0,40,x", "52"),
        ("Esso,1,5,x\nShell,2,7,x\nTotal,,13,", "12"),
    ],
    ids=["a note is optional", "one figure is equal", "a column of zeros", "a total that is out of date"],
)
def test_an_entry_named_total_is_told_from_a_total(rows, expected):
    table = parse_table(f"firm,cans,sum,note\n{rows}\n", has_header=True)

    assert apply(table, [{"sum": True, "column": "sum"}]).as_text() == expected


@pytest.mark.parametrize("saved", [f"sep=,\n{SALES}", f"{SALES}  \n", SALES.replace("\n", "\r\n")])
def test_a_table_reads_the_same_however_it_was_saved(saved):
    assert parse_table(saved, has_header=True) == parse_table(SALES, has_header=True)


def test_a_wide_record_keeps_every_key():
    table = parse_table(json.dumps([{f"k{n}": n for n in range(500)}] * 2), has_header=False)

    assert apply(table, [{"sum": True, "column": "k499"}]).as_text() == "998"


@pytest.mark.parametrize(
    "text",
    [json.dumps([{f"k{n}": 1} for n in range(5000)]), ",".join(["k"] * 5000) + "\n1" * 5000],
    ids=["records", "csv"],
)
def test_a_small_file_that_pads_to_a_vast_table_is_refused(text):
    with pytest.raises(ToolError, match="5,000 columns in 5,000 rows are over the limit of 20,000,000 cells"):
        parse_table(text, has_header=True)
