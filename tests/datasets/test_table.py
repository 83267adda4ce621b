import datetime
import json
from functools import partial

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from firstfit import datasets, read_table
from firstfit.datasets import grid, table
from firstfit.datasets.table import column_kind, line_numbers, numeric_column
from firstfit.problem import Problem

pytestmark = pytest.mark.filterwarnings("ignore:The default load_merged_cells")

CLEAN = pd.DataFrame(
    {
        "name": ["Hélène", "<b>$x$</b>", "Jörg", "Zoë"],
        "mass (g)": [3750, 12500, 980, 1250000],
        "length": [39.1, 1040.25, np.nan, -0.125],
    }
)
same = partial(pd.testing.assert_frame_equal, check_exact=True)


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8", **keywords):
        content = text if isinstance(text, bytes) else text.encode(encoding)
        (path := tmp_path / "data.csv").write_bytes(content)
        result = read_table(path, **keywords)
        assert path.read_bytes() == content
        return result

    return read


@pytest.fixture
def read_book(tmp_path):
    def read_book(sheets, **keywords):
        book = openpyxl.Workbook()
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "data.xlsx")
        return read_table(tmp_path / "data.xlsx", **keywords)

    return read_book


def spelled(sep=",", decimal=".", thousands="", gap="", pad="", end="\n", side=""):
    def spell(value):
        if isinstance(value, str):
            return value
        text = f"{value:,}".translate(str.maketrans({",": thousands, ".": decimal}))
        return gap if text == "nan" else f'"{text}"' if sep in text else text

    rows = [CLEAN.columns, *CLEAN.itertuples(index=False)]
    return "".join(side + sep.join(pad + spell(v) + pad for v in row) + side + end for row in rows)


@settings(max_examples=120, derandomize=True, deadline=None)
@given(
    sep=st.sampled_from(",;\t"),
    marks=st.sampled_from(
        [(".", ""), (".", ","), (".", "’"), (",", ""), (",", "."), (",", "\xa0")]
    ),
    gap=st.sampled_from(["", "NA", "n/a", "?", "#DIV/0!", "-"]),
    pad=st.sampled_from(["", " "]),
    end=st.sampled_from(["\n", "\r\n", "\r", "\n\n"]),
    sides=st.integers(0, 2),
    title=st.sampled_from(["", "Survey\n", "Survey of 2020\nBy the field station\n\n", "\n\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_every_way_of_saving_reads_as_the_clean_table(
    tmp_path_factory, sep, marks, gap, pad, end, sides, title, encoding
):
    path = tmp_path_factory.mktemp("table") / "data.csv"
    text = title + spelled(sep, *marks, gap, pad, end, sep * sides)
    path.write_bytes(text.encode(encoding))
    result = read_table(path)
    same(result, CLEAN)
    left_out = sum(part["count"] for part in result.attrs["left_out"])
    assert 1 + len(result) + left_out == len(text.splitlines())


def test_every_line_is_accounted_for(read):
    result = read(
        'Survey,,\n\nname,a,b\n,mm,g\nx,1,2\n,,\n"two\nlines",3,4\ny,5\nTotal,9,6\n\nSource: us\n'
    )
    assert result["a"].tolist() == [1, 3, 5]
    assert line_numbers(result).tolist() == [5, 7, 9]
    assert {part["reason"]: part["lines"] for part in result.attrs["left_out"]} == {
        "above the header": "1",
        "empty": "2, 6, 11",
        "units below the header": "4",
        "a row of totals": "10",
        "a note below the table": "12",
    }
    assert (result.attrs["header_line"], result.attrs["short_lines"]) == (3, "9")
    assert json.loads(json.dumps(result.attrs)) == result.attrs


@pytest.mark.parametrize(
    ("text", "keywords", "values"),
    [
        ("a;b\n22.000;1\n1.500;2\n", {"decimal": ","}, [22000, 1500]),
        ("a;b\n22.000;1\n1.500;2\n", {"decimal": "."}, [22, 1.5]),
        ("a,b\n22.000,1\n1.500,2\n", {}, [22, 1.5]),
        ('a,b\n"22,000",1\n"1,500",2\n', {}, [22000, 1500]),
        ("a;b\n22.000;1\n0.125;2\n", {}, [22, 0.125]),
        ("a;b\n22.000;3.5\n1.500;2\n", {}, [22, 1.5]),
        ("a;b\n22.000;3,5\n1.500;2\n", {}, [22000, 1500]),
        ("a;b\n2,5;3.5\n1;2\n", {}, [2.5, 1]),
        ("a\n1,5\n2,25\n3,5\n", {"decimal": ","}, [1.5, 2.25, 3.5]),
        ("a\n1.5\n2\n", {}, [1.5, 2]),
        ('a,b\n"$1,200.50",1\n-$3,2\n', {}, [1200.5, -3]),
        ("a;b\n12,5 %;1\n−3 %;2\n", {}, [12.5, -3]),
        ("a,b\n1e-9,1\n2E+3,2\n", {}, [1e-9, 2000]),
        ("a,b\n007,1\n120,2\n", {}, ["007", "120"]),
        ("a,b\n12345678901234567,1\n12,2\n", {}, ["12345678901234567", "12"]),
        ("a,b\n01.02.2020,1\n2020-3-4,2\n", {}, ["01.02.2020", "2020-3-4"]),
        ("a,b\nNone,1\nTRUE,2\n", {}, ["None", "TRUE"]),
        ("a,b\n5\" nail,1\n's-Gravenhage,2\n", {}, ['5" nail', "'s-Gravenhage"]),
        ("a,b\n1,2,\n3,4,\n", {}, [1, 3]),
        ("Title\na,b\nx,y\nz,w\n", {}, ["x", "z"]),
        ("Station,Oslo\nYear,2020\n\na,b\n1,2\n3,4\n5,6\n7,8\n", {}, [1, 3, 5, 7]),
        ("a,2019,2020\nx,1.5,2\ny,3,4\n", {}, ["x", "y"]),
        ("a,1,5\nx,1.5,2\n", {"header_row": 1}, ["x"]),
        ("a,b,c\nx,1,2\ny,3,4\nz,,\n", {}, ["x", "y", "z"]),
        ("sep=;\na;b\n1;2", {}, [1]),
    ],
)
def test_values(read, text, keywords, values):
    assert read(text, **keywords)["a"].tolist() == values


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a;b\n7;1\n22.000;2\n", r"line 3: '22.000' in column 'a' could be 22 or 22000.*decimal="),
        ("a\n22.000\n1.500\n", "could be 22 or 22000"),
        ("a;b;c\n1,250;3.5;2,5\n", "could be 1250 or 1.25"),
        ("a,b\n1,2\n\n3,4,5\n6,7\n", "line 4: this row has 3 fields, and the header has 2"),
        ("a,b\n1,2,3\n4,5\n6,7\n", "line 2: this row has 3 fields"),
        ('a,b\n"x\ny",2\n3,4\n5,6,7\n', "line 5: this row"),
        ('a,b\n1,2\n3,4\n5,6\n"7,8\n9,0\n', "line 5: a quotation mark"),
        ("1.5,2,x\n3,4,y\n", 'no column names.*header_row="none"'),
        ("x,y\nmm,g\n1,2\n3,4\n5,6\n", "header_row=1 or header_row=2"),
        ("a,b\n", "no rows below"),
        ("\n \n", "is empty"),
        ("", "is empty"),
        ("Dear all\nThe data is attached.\nRegards\n", "does not look like a table"),
        ('{\n "cells": [1,\n2]}', "JSON"),
        ("<!DOCTYPE html>\n<p>1,2", "web page"),
        (b"%PDF-1.7\n", "PDF"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\0\x81", "not a table"),
        (b"PK\x03\x04 cut short", "not a workbook"),
    ],
)
def test_refusals_name_the_cause(read, text, message):
    with pytest.raises(Problem, match=message):
        read(text)


@pytest.mark.parametrize(
    "keyword", [{"decimal": ";"}, {"header_row": 0}, {"header_row": 9}, {"sheet": "x"}]
)
def test_a_wrong_keyword_is_named(read, keyword):
    with pytest.raises(Problem, match=next(iter(keyword))):
        read("a,b\n1,2\n", **keyword)


def test_names_are_filled_in_and_made_distinct(read):
    names = read(",a,a,a (2), b  c \n0,1,2,3,4\n1,1,2,3,4\n").columns
    assert names.tolist() == ["column 1", "a", "a (3)", "a (2)", "b c"]
    assert read("1,2\n3,4\n", header_row="none").to_dict("list") == {
        "column 1": [1, 3],
        "column 2": [2, 4],
    }


def test_limits(read, monkeypatch):
    with pytest.raises(Problem, match="of 5,001 columns"):
        read("a," * 5000 + "b\n" + "1," * 5000 + "2\n")
    monkeypatch.setattr(grid, "MAX_ROWS", 900)
    with pytest.raises(Problem, match="1,001 lines"):
        read("a,b\n" + "1,2\n" * 1000)


def test_a_workbook_whose_table_starts_further_in(read_book):
    rows = [list(CLEAN.columns), *CLEAN.astype(object).where(CLEAN.notna(), None).to_numpy()]
    result = read_book({"Data": [[], [None, "Survey"], [], *([None, None, *r] for r in rows)]})
    same(result, CLEAN)
    assert (result.attrs["sheet"], result.attrs["header_line"]) == ("Data", 4)


def test_a_workbooks_cells_keep_their_meaning(read_book):
    day, moment = datetime.date(2021, 3, 4), datetime.datetime(2021, 3, 4, 5, 6)
    sheets = {"S": [["a", "b", "c"], [22.125, day, "007"], [1 / 3, moment, "12"]]}
    for keywords in ({}, {"decimal": ","}):
        assert read_book(sheets, **keywords).to_dict("list") == {
            "a": [22.125, 1 / 3],
            "b": ["2021-03-04", "2021-03-04T05:06:00"],
            "c": ["007", "12"],
        }
    with pytest.raises(Problem, match="could be 22 or 22000"):
        read_book({"S": [["a", "b"], ["22.000", 0.5]]})


def test_several_sheets_need_a_choice(read_book):
    sheets = {"Spring": [["a"], [1]], "Autumn": [["a"], [2]]}
    with pytest.raises(Problem, match=r"2 sheets: 'Spring', 'Autumn'.*sheet="):
        read_book(sheets)
    with pytest.raises(Problem, match=r"no sheet 'Winter'.*'Autumn'"):
        read_book(sheets, sheet="Winter")
    assert read_book(sheets, sheet="autumn")["a"].tolist() == [2]


def test_words_among_numbers_are_shown_by_line_and_value(read):
    result = read("Title\n\nid;a;b\n01;1,5;x\n02;absent;y\n\n03;2.000;z\n04;?;x\n05;3;x\n")
    assert [column_kind(result, name) for name in result] == ["text", "number with words", "text"]
    for rows in (result, result[::-1], result[1:]):
        with pytest.raises(Problem, match="'absent' in line 5 of the file"):
            numeric_column(rows, "a")
    with pytest.raises(Problem, match="'absent' in row 0"):
        numeric_column(result[1:].reset_index(), "a")
    np.testing.assert_equal(numeric_column(result.drop(1), "a").values, [1.5, 2000, np.nan, 3])
    with pytest.raises(Problem, match="holds text, such as 'x'"):
        numeric_column(result, "b")
    with pytest.raises(Problem, match=r"Did you mean 'id'\? The columns are 'id', 'a', 'b'"):
        numeric_column(result, "ID")


def test_removing_the_words_does_not_settle_the_decimal_mark(read):
    with pytest.raises(Problem, match="could be 22 or 22000"):
        numeric_column(read("a;b\n22.000;1\n1.500;2\n7;2\nabsent;3\n").drop(3), "a")


@pytest.mark.parametrize("name", ["penguins", "auto_mpg", "wine", "digits", "el_nino"])
def test_real_tables_survive_a_german_spreadsheet(read, name):
    clean = getattr(datasets, name)()
    result = read(clean.to_csv(index=False, sep=";", decimal=","), decimal=",")
    pd.testing.assert_frame_equal(result, clean, check_dtype=False, check_categorical=False)


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("title", ["Birds, by island, 2024\n\n", "Birds, by island, 2024\n", ""])
@pytest.mark.parametrize("count", [1, 2, 6])
def test_commas_in_a_title_or_a_name_mislead_nothing(read, separator, title, count):
    row = '"Doe, Ann",1.5' if separator == "," else f"Doe, Ann{separator}1,5"
    result = read(f"{title}name{separator}x\n" + f"{row}\n" * count)
    assert result.to_dict("list") == {"name": ["Doe, Ann"] * count, "x": [1.5] * count}


@pytest.mark.parametrize("odd", ['x,"1,5"', 'x,"12,34.5"', 'x,"0,500.5"', '12" pizza,"1,5"'])
def test_a_misplaced_thousands_mark_deep_in_a_file_is_no_number(read, odd):
    usual = ['"Doe, Ann","1,200.5"'] * 400
    assert read("\n".join(["name,x", *usual, *usual]))["x"].eq(1200.5).all()
    assert column_kind(read("\n".join(["name,x", *usual, odd, *usual])), "x") == "number with words"


ODD_CELLS = ["007", "1.500", "2,5", "1.5", "NA ", "Null", " x ", "-", "inf", "", "1 000", "5%"]
ODD_CELLS += ["12345678901234567", "1e3", '"a\nb"', "#DIV/0!", "True", "1;2"]
ODD_CELLS += ["1.50", "1.2345", "0.500", "1234.500", ".500", "1,234.500", "1.234,500", "1.000.000"]
ODD_ROWS = ["", ";;;", "1", "x;1;2;3;", "x;1;2;3;4", "NA;NA;NA;NA"]


@pytest.mark.parametrize("usual", ["x;1;2.5;3", "x;1,5;2,5;01", "x;1;2;3", "x;1.200;2,5;3"])
def test_a_long_file_reads_the_same_the_quick_way(read, monkeypatch, usual):
    def outcome(odd):
        rows = ["Title", "a;b;c;d", *[usual] * 400, odd, *[usual] * 400, "", "A note"]
        try:
            result = read("\n".join(rows))
        except Problem as problem:
            return str(problem)
        return result.to_csv(), result.dtypes.tolist(), result.attrs

    cells = usual.split(";")
    odd_rows = [usual, *ODD_ROWS]
    odd_rows += [";".join([*cells[:i], c, *cells[i + 1 :]]) for i in range(4) for c in ODD_CELLS]
    read_long, taken = table.read_long, []
    monkeypatch.setattr(table, "read_long", lambda *a: taken.append(read_long(*a)) or taken[-1])
    quick = [outcome(odd) for odd in odd_rows]
    assert taken[0] is not None
    monkeypatch.setattr(table, "read_long", lambda *_: None)
    assert [odd for odd, first in zip(odd_rows, quick, strict=True) if outcome(odd) != first] == []
