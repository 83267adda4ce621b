import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from firstfit.datasets import rows as module
from firstfit.datasets.rows import Form, encode_rows, read_rows
from firstfit.problem import Problem

ROWS = [["Student", "ID", "Mark"], ["Étudiante, Hélène", "007", "8,50"], ["Œuf", "12", ""]]
ENCODINGS = [
    ("utf_8", False),
    ("utf_8", True),
    ("utf_16_le", True),
    ("utf_16_be", True),
    ("utf_16_le", False),
    ("cp1252", False),
]


def saved(folder, content):
    path = folder / "marks.csv"
    path.write_bytes(content)
    return path


@pytest.mark.parametrize(("encoding", "mark"), ENCODINGS)
@pytest.mark.parametrize(("separator", "line_end"), [(",", "\n"), (";", "\r\n"), ("\t", "\r")])
def test_a_file_is_read_and_written_in_its_own_form(tmp_path, encoding, mark, separator, line_end):
    lines = [separator.join(f'"{c}"' if separator in c else c for c in row) for row in ROWS]
    content = ("\ufeff" * mark + line_end.join(lines) + line_end).encode(encoding)
    rows, form = read_rows(saved(tmp_path, content))
    assert rows == ROWS
    assert form == Form(encoding, mark, separator, line_end)
    assert encode_rows(rows, form) == content


def test_only_a_changed_row_is_spelled_anew(tmp_path):
    rows, form = read_rows(saved(tmp_path, b'sep=;\n"a";"b"\n\n"two\nlines";"1"\n"c";""\n'))
    rows[-1][1] = "2;5"
    assert encode_rows(rows, form) == b'sep=;\n"a";"b"\n\n"two\nlines";"1"\nc;"2;5"\n'


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(st.lists(st.text('aéÉ€ß ,;"\n=07', max_size=6), min_size=3, max_size=3), max_size=4),
    st.sampled_from(ENCODINGS[:4]),
)
def test_any_text_survives(tmp_path_factory, cells, encoding):
    rows = ROWS * 5 + cells
    path = saved(tmp_path_factory.mktemp("rows"), encode_rows(rows, Form(*encoding)))
    assert read_rows(path)[0] == rows


def test_a_letter_outside_the_encoding_is_named():
    with pytest.raises(Problem, match="'Ł'"):
        encode_rows([["Łódź"]], Form("cp1252", mark=False))


def test_an_open_quotation_mark_is_found_by_its_line(tmp_path):
    with pytest.raises(Problem, match="line 3: a quotation mark"):
        read_rows(saved(tmp_path, b'a,b\n1,2\n3,"4\n5,6\n'))


def test_a_missing_file_gets_the_near_names(tmp_path):
    saved(tmp_path, b"")
    with pytest.raises(Problem, match=r"Did you mean 'marks\.csv'"):
        read_rows(tmp_path / "Marks")
    with pytest.raises(Problem, match="no folder"):
        read_rows(tmp_path / "data" / "marks.csv")
    with pytest.raises(Problem, match="is a folder"):
        read_rows(tmp_path)


def test_a_file_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(module, "MAX_BYTES", 5)
    with pytest.raises(Problem, match="the limit is"):
        read_rows(saved(tmp_path, b"a,b\n1,2\n"))
