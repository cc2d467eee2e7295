import worldgen
from arenas import Arena


def test_the_remembered_map_grows_and_the_achievements_are_listed(view, tmp_path):
    corridor = Arena("@...........T ............. .............", max_steps=20)
    worldgen.play_environment(corridor, worldgen.PlaySettings(limit=1, out=tmp_path / "run"))
    page = view(tmp_path / "run")
    first_width = int(page.get_attribute("#map canvas", "width"))
    assert "tree" not in page.inner_text("#map")
    page.fill("#step", "19")
    assert int(page.get_attribute("#map canvas", "width")) > first_width
    assert "tree" in page.inner_text("#map")
    assert "collect_wood" in page.locator("#achievements .passed").all_inner_texts()
    assert "collect_diamond" in page.locator("#achievements .failed").all_inner_texts()
