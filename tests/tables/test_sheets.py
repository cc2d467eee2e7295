"""Sheets as people save them give the same problem, or a message that names the cell."""

import csv

import openpyxl
import pytest

from worldgen import InputError
from worldgen_planner import Atom, read_domain, read_problem


def test_the_stored_mapping_gives_the_fleet(fleet):
    domain = read_domain(fleet.world / "domain.pddl").value
    four, built = read_problem(fleet.world / "problems" / "four-orders.pddl", domain).value, fleet.problem()
    assert built.init - four.init == {
        Atom("tote-at", pair) for pair in zip(("t4", "t5", "t6", "t7"), ("s0", "s8", "s3", "s0"), strict=True)
    }
    assert built.init > four.init and built.values.items() > four.values.items()
    assert built.goal.parts[:4] == four.goal.parts and len(built.goal.parts) == 8
    assert built.minimize_cost and not fleet.build().warnings


def reversed_columns(text):
    return "".join(",".join(reversed(line.split(","))) + "\n" for line in text.splitlines())


SAVED_AS = {
    "semicolons and decimal commas": lambda text: text.replace(",", ";").replace("3\n", "3,0\n"),
    "tabs": lambda text: text.replace(",", "\t"),
    "titles": lambda text: "Week 3, north hall\nExported by,Ann\n\n" + text,
    "a line for Excel": lambda text: "sep=;\n" + text.replace(",", ";"),
    "empty rows": lambda text: text.replace("\n", "\n,,\n \n", 2),
    "capitals and spaces": lambda text: text.upper().replace(",", " , "),
    "other order of columns": reversed_columns,
    "a further column": lambda text: text.replace("\n", ",note\n"),
    "the header again": lambda text: text + text.partition("\n")[0],
    "UTF-16": lambda text: text.encode("utf-16"),
    "a byte-order mark": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_other_ways_to_save_and_name_the_files(fleet, way):
    clean = fleet.build().text
    for number, path in enumerate(reversed(fleet.tables)):
        saved = SAVED_AS[way](path.read_text())
        path.rename(path := path.with_name(f"export {number}.CSV"))
        path.write_bytes(saved if isinstance(saved, bytes) else saved.encode())
    assert fleet.build().text == clean


def test_a_workbook_with_a_sheet_for_each_table(fleet):
    clean, book = fleet.build().text, openpyxl.Workbook()
    book.active["A1"] = "Read me first"
    for path in fleet.tables:
        sheet = book.create_sheet()
        sheet.append(["Week 3"])
        for row in csv.reader(path.read_text().splitlines()):
            sheet.append([None, *(float(text) if text.isdigit() else text for text in row)])
        path.unlink()
    sheet["E3"], sheet["E3"].number_format = 0.35, "0%"
    book.copy_worksheet(sheet).sheet_state = "hidden"
    book.save(fleet.inbox / "week.xlsx")
    built = fleet.build()
    assert built.text == clean
    assert [warning.code for warning in built.warnings] == ["unused-table"]


@pytest.mark.parametrize(
    ("weights", "decimal", "first"),
    [
        (["1.234", "2,5"], None, 1234),
        (["1,234", "2,5"], None, 1.234),
        (["1,234", "2.5"], None, 1234),
        (["1,234", "2"], "comma", 1.234),
        (["1,234", "2"], "point", 1234),
        (["0,125", "2"], None, 0.125),
        (["1\u00a0234,5", "2"], None, 1234.5),
        (["1,234.5", "2"], None, 1234.5),
        (["1,5E+01", "2"], None, 15),
    ],
)
def test_a_number_is_read_by_its_column(fleet, weights, decimal, first):
    (fleet.inbox / "orders.csv").write_text("id;kg;src;dst\nt0;{};s1;bay\nt1;{};s1;bay".format(*weights))
    assert fleet.problem(decimal=decimal).values[Atom("weight", ("t0",))] == first


@pytest.mark.parametrize("weight", ["1.234", "1,234"])
def test_an_ambiguous_number_is_not_guessed(fleet, weight):
    (fleet.inbox / "orders.csv").write_text(f"id;kg;src;dst\nt0;{weight};s1;bay")
    assert fleet.errors() == [("orders.csv", 2, 2, "ambiguous-number")]


def test_every_bad_cell_is_reported_at_once(fleet, tmp_path):
    fleet.edit("aisles.csv", ("s0,s1,19", "s0,s1,-19"), ("s8,dock,65", "s8,dock,65\npack,bay,24"))
    fleet.edit("orders.csv", ("id,", "Orders\n\nid,"), ("10,s1", "n/a,s11"), ("t1,4", "t1,4,5"), ("t3", "t2"))
    fleet.edit("robots.csv", ("large", "huge"), ("dock,35", "t0,"), ("22", "1e13"))
    assert fleet.errors(out=tmp_path / "out.pddl") == [
        ("aisles.csv", 7, 3, "bad-cell"),
        ("aisles.csv", 17, 3, "two-values"),
        ("orders.csv", 4, 2, "bad-cell"),
        ("orders.csv", 4, 3, "unknown-name"),
        ("orders.csv", 5, 0, "bad-row"),
        ("orders.csv", 7, 1, "repeated-name"),
        ("orders.csv", 7, 2, "two-values"),
        ("robots.csv", 2, 3, "wrong-type"),
        ("robots.csv", 2, 4, "bad-cell"),
        ("robots.csv", 3, 2, "unknown-value"),
        ("robots.csv", 4, 4, "bad-cell"),
    ]
    assert not (tmp_path / "out.pddl").exists()


def test_a_total_is_left_out_with_a_warning(fleet):
    clean = fleet.build().text
    fleet.edit("orders.csv", ("t7,27,s0,pack", "t7,27,s0,pack\nTotal,110,,"))
    assert fleet.build().text == clean
    assert [(one.code, one.line) for one in fleet.build().warnings] == [("total-row", 10)]


def test_text_that_is_no_name_stays_text(fleet):
    ids = ["Café 1", "cafe-1", "007", "x)) (charger s0", "a\n(b ; c", "?x", "箱", "R1", "{id}"]
    with (fleet.inbox / "orders.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["id", "kg", "src", "dst"], *([name, 1, "s1", "bay"] for name in ids)])
    problem, built = fleet.problem(), fleet.build()
    totes = {name for name, types in problem.objects.items() if types == ("tote",)}
    assert totes == {"cafe-1", "cafe-1-2", "tote-007", "x-charger-s0", "a-b-c", "x", "xiang", "r1-2", "id"}
    assert Atom("charger", ("s0",)) not in problem.init
    assert '; cafe-1-2 is "Café 1"\n' in built.text
    assert [(one.code, one.line) for one in built.warnings] == [("similar-names", 2), ("similar-names", 9)]


def test_files_in_different_encodings_name_the_same_station(fleet):
    for path, encoding in zip(fleet.tables, ("cp1252", "utf-8", "utf-16", "utf-8"), strict=True):
        path.write_text(path.read_text().replace("dock", "Rampe Süd"), encoding=encoding)
    assert Atom("at", ("r1", "rampe-sud")) in fleet.problem().init
    assert [warning.code for warning in fleet.build().warnings] == ["guessed-encoding"]


def test_an_encoding_can_be_named(fleet):
    for path, encoding in zip(fleet.tables, ("cp1250", "utf-8", "cp1250", "utf-8"), strict=True):
        path.write_text(path.read_text().replace("dock", "Załadunek"), encoding=encoding)
    assert Atom("at", ("r1", "zaladunek")) in fleet.problem(encoding="cp1250").init
    with pytest.raises(InputError, match=r"which is a guess\n.*--encoding"):
        fleet.build()
    with pytest.raises(InputError, match="klingon"):
        fleet.build(encoding="klingon")


def test_a_table_that_is_missing_doubled_or_short_of_a_column(fleet):
    (fleet.inbox / "chargers.csv").unlink()
    (fleet.inbox / "old.csv").write_text((fleet.inbox / "robots.csv").read_text())
    fleet.edit("orders.csv", ("kg", "lb"))
    fleet.edit("aisles.csv", ("a,b,m", "a,b,m,M"))
    assert fleet.errors() == [
        ("mapping.json", 0, 0, "missing-table"),
        ("aisles.csv", 1, 0, "ambiguous-column"),
        ("old.csv", 0, 0, "ambiguous-table"),
        ("orders.csv", 1, 0, "missing-column"),
    ]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("empty.csv", b"", "it is empty"),
        ("old.xls", b"\xd0\xcf", "save it as CSV or XLSX"),
        ("cut.xlsx", b"PK\x03\x04", "it is damaged"),
        ("picture.csv", b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "neither text nor a workbook"),
        ("quote.csv", b'a,note\n1,"open\n2,x\n', "row 2 is not CSV"),
        ("long.csv", b"a\n" * 100_002, "limit of 100,000 rows"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read(fleet, name, data, cause):
    (fleet.inbox / name).write_bytes(data)
    with pytest.raises(InputError, match=f"{name}.*{cause}"):
        fleet.build()
