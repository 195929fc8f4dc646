from linreg_gui.files.spreadsheet import read_spreadsheet


def test_nist_numbers_are_rounded_correctly(reference):
    for path in (reference / "nist").glob("*.csv"):
        table, source = read_spreadsheet(path)
        rows = [line.split(",") for line in path.read_text().split()[1:]]
        assert [c.values.tolist() for c in table.columns] == [
            list(map(float, c)) for c in zip(*rows, strict=True)
        ]
        assert not source.notes


def test_na_is_missing_beside_male_and_female(reference):
    table, _ = read_spreadsheet(reference / "datasets" / "penguins.csv")
    assert table["sex"].levels == ("female", "male")
    assert (table.n_rows, table["sex"].n_missing, table["body_mass_g"].n_missing) == (344, 11, 2)
