"""What is said of the columns that are neither inputs nor the label."""

import pytest

from svmviz.scene.reading import read_text
from svmviz.scene.reading.choice import Choice
from svmviz.scene.reading.importing import imported
from tests.cli.test_awkward_files import facts


def test_the_column_of_names_is_not_said_to_be_passed_over(run, tmp_path):
    path = tmp_path / "named.csv"
    path.write_text("sample_id,a,b,site,class\nP1,0,1,x,no\nP2,1,3,x,no\nP3,4,2,y,yes\nP4,5,5,x,yes\n")
    notes = run("fit", path, "--json").json["notes"]
    assert notes[-2:] == ["The rows are named by 'sample_id'.", "Passed over 'site' (text)."]
    shown = facts(run("fit", path))
    assert (shown["Row names"], shown["Passed over"]) == ("sample_id", "site (text)")


@pytest.mark.parametrize(
    ("header", "classes", "rivals"),
    [
        ("p_0_0,p_0_1,p_1_0,p_1_1,digit", ("one", "two"), ()),
        ("p_0_0,p_0_1,p_1_0,p_1_1,digit", "12", ()),
        ("age,fare,height,survived,port", ("Cobh", "Calais"), ("survived",)),
        ("V1,V2,V3,V4,V5", "12", ("V4",)),
    ],
)
def test_one_of_a_series_of_measurements_is_no_rival_to_the_label(header, classes, rivals):
    rows = [f"{row * 1.5},{row**2},{9 - row},{row // 4},{classes[row % 2]}" for row in range(8)]
    assert imported(read_text("\n".join([header, *rows])), Choice()).other_labels == rivals
