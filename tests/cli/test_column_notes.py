"""What is said of the columns that are neither inputs nor the label."""

from tests.cli.test_awkward_files import facts


def test_the_column_of_names_is_not_said_to_be_passed_over(run, tmp_path):
    path = tmp_path / "named.csv"
    path.write_text("sample_id,a,b,site,class\nP1,0,1,x,no\nP2,1,3,x,no\nP3,4,2,x,yes\nP4,5,5,x,yes\n")
    notes = run("fit", path, "--json").json["notes"]
    assert notes[-2:] == ["The rows are named by 'sample_id'.", "Passed over 'site' (constant)."]
    shown = facts(run("fit", path))
    assert (shown["Row names"], shown["Passed over"]) == ("sample_id", "site (constant)")
