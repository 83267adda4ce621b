import re
import zipfile

import pytest

from firstfit.grading.gradebook import read_gradebook
from firstfit.problem import Problem
from tests.grading import sample

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (40),Spread (41),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,10.00,(read only)
"Élève, One",101,0071,s1,A,4.50,,90.00
"Student, Two",102,0072,s2,A,,3.00,30.00
"Student, Three",103,0073,s3,A,"5.00",6.00,73.33
"Student, Four",104,0074,s4,A,,EX,
"""
MOODLE = """\
ID,"Vollständiger Name",E-Mail-Adresse,Status,Bewertung,Bestwertung,\
"Bewertung kann geändert werden","Zuletzt geändert (Abgabe)","Zuletzt geändert (Bewertung)",Feedback
Teilnehmer/in7,"Student One",s1@example.org,Abgegeben,,"10,00",Ja,"Montag, 4. Januar 2027",-,
Teilnehmer/in8,"Student Two",s2@example.org,"Keine Abgabe",,"10,00",Ja,-,-,
"""


def saved(tmp_path, text, encoding="utf-8"):
    (tmp_path / "export.csv").write_bytes(text.encode(encoding))
    return tmp_path / "export.csv"


def test_a_canvas_class_from_zip_to_upload(sample_master, sample_handout, tmp_path):
    names = ["eleveone_LATE_101_1_", "studenttwo_102_2_", "studentfour_104_3_", "guest_999_4_"]
    files = {f"{name}hw.ipynb": sample.student(sample_handout) for name in names}
    source, out = sample.save_zip(files, tmp_path / "class.zip"), tmp_path / "out"
    arguments = sample_master, source, out, saved(tmp_path, CANVAS), "spread"
    sample.grade(*arguments)
    assert (out / "gradebook.csv").read_bytes() == CANVAS.encode()
    marks = ["eleveone (101)", "studentfour (104)", "guest (999)"]
    sample.enter_marks(out, {name: {"outliers": "1.5"} for name in marks})
    graded, rows = sample.grade(*arguments)
    assert (out / "gradebook.csv").read_text("utf-8") == CANVAS.replace("4.50,,", "4.50,9.5,")
    assert graded.news == ["Gradebook: 1 filled in, 3 left as they were for want of a total."]
    assert {name: (row["late"], row["total"], row["notes"]) for name, row in rows.items()} == {
        "eleveone (101)": ("yes", "9.5", ""),
        "guest (999)": ("no", "9.5", "Not in the gradebook."),
        "Student, Three (103)": ("", "", "In the gradebook, with no submission."),
        "studentfour (104)": ("no", "9.5", "Excused in the gradebook, which is left as it was."),
        "studenttwo (102)": ("no", "", ""),
    }
    pages = zipfile.ZipFile(out / "feedback.zip").namelist()
    assert sorted(pages) == sorted(f"{name}feedback.html" for name in names)

    saved(tmp_path, CANVAS.replace("10.00", "100.00"))
    options = ["--out", out, "--gradebook", arguments[3], "--column", "41", *sample.UNCONFINED]
    done = sample.firstfit("grade", sample_master, source, *options)
    assert done.returncode == 1
    assert "maximum is 100.00, and the master's is 10" in done.stderr
    assert not (out / "gradebook.csv").exists()


def test_a_moodle_worksheet_in_any_language(sample_master, sample_handout, tmp_path):
    files = {"Student One_7_assignsubmission_file/hw.ipynb": sample.student(sample_handout)}
    source, out = sample.save_zip(files, tmp_path / "class.zip"), tmp_path / "out"
    sample.grade(sample_master, source, out)
    sample.enter_marks(out, {"Student One (7)": {"outliers": "0.5"}})
    sample.grade(sample_master, source, out, saved(tmp_path, MOODLE))
    header, one, two = (out / "gradebook.csv").read_text("utf-8").splitlines()
    assert [header, two] == MOODLE.splitlines()[::2]
    start = 'Teilnehmer/in7,Student One,s1@example.org,Abgegeben,"8,5","10,00",Ja,"Montag, 4. Jan'
    assert one.startswith(start)
    assert re.search(r'2027",\d{4}-\d\d-\d\d \d\d:\d\d:\d\d \+0000,$', one)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8-sig", "utf-16"])
def test_an_export_that_excel_saved_keeps_its_form(tmp_path, encoding):
    text = CANVAS.replace(",", ";").replace("; ", ", ").replace(".", ",").replace("\n", "\r\n")
    book = read_gradebook(saved(tmp_path, text, encoding), "Spread (41)")
    assert book.filled({"101": 7.25}) == text.replace("4,50;;", "4,50;7,25;").replace(
        '"Élève, One"', "Élève, One"
    ).encode(encoding)


@pytest.mark.parametrize(
    ("text", "column", "cause"),
    [
        (CANVAS, None, r"several assignments.*\n  Quiz \(40\)\n  Spread \(41\)$"),
        (CANVAS, "Sprad", "no one column 'Sprad'"),
        (CANVAS.replace("103", "1.03E+14"), "41", "may have rounded"),
        (CANVAS.replace("103", "102"), "41", "two rows with the ID 102"),
        ("name,mark\none,3\n", None, "neither a Canvas gradebook"),
    ],
)
def test_an_export_in_doubt_is_refused(tmp_path, text, column, cause):
    with pytest.raises(Problem, match=cause):
        read_gradebook(saved(tmp_path, text), column)
