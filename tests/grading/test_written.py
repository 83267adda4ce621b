import pytest
from nbformat import v4

from firstfit.grading.master import PLACEHOLDER, load_master
from firstfit.grading.notebook import parse_notebook
from firstfit.grading.written import find_answer
from tests.grading import sample

HEADING, _, QUESTION = sample.master().cells[-3].source.partition("\n\n")
ASKED = v4.new_markdown_cell(f"{HEADING}\n\n{QUESTION}")
new = v4.new_markdown_cell


def tagged(text):
    return v4.new_markdown_cell(text, metadata={"tags": ["answer-outliers"]})


@pytest.mark.parametrize(
    ("cells", "answer"),
    [
        ([ASKED, tagged("Mine.")], "Mine."),
        ([ASKED, tagged(PLACEHOLDER)], ""),
        ([ASKED, tagged(f"{PLACEHOLDER} Mine.")], "Mine."),
        ([ASKED, tagged(PLACEHOLDER), new("Mine.")], "Mine."),
        ([ASKED, new("Mine."), tagged(PLACEHOLDER)], "Mine."),
        ([ASKED, new("One."), tagged("Two."), new("## Three")], "One.\n\nTwo.\n\n## Three"),
        ([ASKED, tagged("Mine."), sample.code("x = 1")], "Mine."),
        ([ASKED, tagged("Mine."), new("## 1. spread\n\nA note.")], "Mine."),
        ([ASKED, tagged("Mine."), sample.code(sample.GIVEN), new("import x")], "Mine.\n\nimport x"),
        ([ASKED, sample.code("# Mine.")], "# Mine."),
        ([new(f"### 5 one wild point\n{QUESTION}\nMine.")], "Mine."),
        ([ASKED, sample.code("# Mine.\nh = 0.1")], "# Mine.\nh = 0.1"),
        ([ASKED, sample.code('print("Mine.")')], 'print("Mine.")'),
        ([ASKED, sample.code("from this we see\nh = 1 = 1")], "from this we see\nh = 1 = 1"),
        ([ASKED, sample.code(f"{sample.GIVEN}\n# Mine.")], "# Mine."),
        ([ASKED, tagged("Mine."), sample.code(sample.solution("spread"))], "Mine."),
        ([new("**5) One wild point (2 points)**\nMine.")], "Mine."),
        ([tagged("# Spread and slope\nMine.")], "Mine."),
        ([tagged("Mine.")], "Mine."),
        ([tagged("Mine."), new("## 1. spread"), ASKED], "Mine."),
        ([new("Mine.")], None),
    ],
)
def test_an_answer_is_found_by_its_tag_or_its_heading(sample_master, cells, answer):
    master = load_master(sample_master)
    notebook = parse_notebook(sample.as_bytes(v4.new_notebook(cells=cells)), "hw.ipynb")
    assert find_answer(notebook, master.prompts[0], master) == answer
