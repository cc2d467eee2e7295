"""The model writes a mapping once, from a few rows."""

import json

import pytest

import worldgen
from fleet_tables import MAPPING
from scripted_server import ScriptedServer
from worldgen.cli import main

RIGHT = json.dumps(
    {key: value for key, value in json.loads(MAPPING.read_text()).items() if key not in ("format", "tables")}
)


@pytest.fixture
def unmapped(fleet):
    (fleet.world / "mapping.json").unlink()
    return fleet


def last_words(server, call):
    return server.requests[call]["messages"][-1]["content"]


def test_next_week_needs_no_model(unmapped, tmp_path, monkeypatch, capsys):
    def run(out):
        tables = map(str, unmapped.tables)
        code = main(
            ["problem", str(unmapped.world), "--tables", *tables, "--out", str(tmp_path / out), "--json"]
        )
        return code, json.loads(capsys.readouterr().out)

    assert run("first.pddl")[1]["error"].startswith("no mapping is saved, and no language model")
    with ScriptedServer(f"Here it is:\n```json\n{RIGHT}\n```") as server, monkeypatch.context() as patch:
        patch.setenv("OPENAI_BASE_URL", server.url)
        assert run("first.pddl")[1]["calls"] == 1
    assert "30 kg for" in last_words(server, 0) and "(:action drive" in last_words(server, 0)
    assert worldgen.plan(unmapped.world, tmp_path / "first.pddl").steps

    (unmapped.inbox / "orders.csv").unlink()
    (unmapped.inbox / "week 2.csv").write_text("DST;Src;kg;id\nbay;s2;4,5;t9\n")
    code, result = run("second.pddl")
    assert (code, result["calls"], result["findings"]) == (0, 0, [])
    assert "(= (weight t9) 4.5)" in (tmp_path / "second.pddl").read_text()

    first = (tmp_path / "first.pddl").read_text()
    assert run("first.pddl")[0] == 2 and (tmp_path / "first.pddl").read_text() == first


def test_the_prompt_does_not_grow_with_the_rows_and_shows_rare_categories(unmapped):
    sizes = []
    for count in (20, 3000):
        rows = [f"t{number},{number % 20},s1,dock,open" for number in range(count)]
        (unmapped.inbox / "orders.csv").write_text(
            "\n".join(["id,kg,src,dst,status", *rows, "u,1,s1,bay,held"])
        )
        with ScriptedServer(RIGHT) as server:
            built = unmapped.build(model=server.settings(), remap=True)
        assert built.calls == 1 and built.text.count("(= (weight") == count + 1
        assert 'all values of "status": ["held", "open"]' in last_words(server, 0)
        sizes.append(len(json.dumps(server.requests)))
    assert sizes[1] - sizes[0] < 5
    assert (unmapped.world / "mapping-earlier.json").exists()


@pytest.mark.parametrize(
    ("wrong", "told"),
    [
        ("I cannot.", "holds no JSON"),
        (RIGHT.replace("(charger ", "(has-charger "), "did you mean charger"),
        (RIGHT.replace("{kg}", "{weight}"), 'needs a column "weight"'),
        (RIGHT.replace('"chargers"', '"chargers.csv"'), "the tables are aisles, chargers"),
        (RIGHT.replace(', "large": 60', ""), 'row 3, column "size": "large" is not in the lookup'),
        (RIGHT.replace('"(= (load {id}) 0)", ', ""), "nothing gives a value to (load r1)"),
        (RIGHT.replace('"minimize (total-cost)"', "null"), "no metric"),
        (RIGHT.replace('"(at {id} {station})", ', ""), "no plan exists"),
    ],
    ids=lambda text: text[:25],
)
def test_errors_go_back_to_the_model(unmapped, wrong, told):
    with ScriptedServer(wrong, RIGHT) as server:
        built = unmapped.build(model=server.settings())
    assert told in last_words(server, 1)
    assert (built.calls, built.warnings) == (2, ())


def test_a_mapping_is_kept_when_the_fault_is_in_the_tables(unmapped):
    unmapped.edit("orders.csv", ("dock", "dok"))
    with ScriptedServer(RIGHT) as server:
        assert unmapped.errors(model=server.settings()) == [
            ("orders.csv", row, 4, "unknown-name") for row in (2, 3, 4, 8)
        ]
    assert "and 2 more like these" in last_words(server, 1)
    unmapped.edit("orders.csv", ("dok", "dock"))
    assert unmapped.build().calls == 0


def test_nothing_is_saved_from_a_model_that_fails(fleet):
    with (
        ScriptedServer('{"rules": []}') as server,
        pytest.raises(worldgen.WorldgenError, match="no rule has a goal"),
    ):
        fleet.build(model=server.settings(), remap=True)
    assert [path.read_text() for path in fleet.world.glob("mapping*")] == [MAPPING.read_text()]


def test_each_task_has_its_own_mapping(fleet):
    with ScriptedServer(RIGHT.replace("{dst}", "bay")) as server:
        gathered = fleet.build(task="bring all to the bay", model=server.settings())
    assert "bring all to the bay" in last_words(server, 0)
    assert "(tote-at t0 bay)" in gathered.text and gathered.mapping.name == "mapping-2.json"
    assert fleet.build(task="bring all  to the bay").text == gathered.text
    assert "(tote-at t0 dock)" in fleet.build().text
    with pytest.raises(worldgen.InputError, match="written for another task"):
        fleet.build(task="something else", mapping=gathered.mapping)
