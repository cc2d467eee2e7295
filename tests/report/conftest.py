import shutil

import pytest

import worldgen


@pytest.fixture(scope="session")
def browser():
    sync_api = pytest.importorskip("playwright.sync_api", reason="install the extra `browser`")
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("put chromium on the PATH")
    with sync_api.sync_playwright() as playwright:
        # Chromium calls home unless no name resolves.
        yield playwright.chromium.launch(
            executable_path=chromium, args=["--host-resolver-rules=MAP * ~NOTFOUND"]
        )


@pytest.fixture
def view(browser, tmp_path):
    """Opens a report on some runs. Afterwards, the page must have loaded nothing and raised nothing."""
    page, trouble = browser.new_page(offline=True), []
    page.on("pageerror", trouble.append)
    page.on("console", lambda message: trouble.append(message.text))
    page.on("request", lambda request: "report.html" in request.url or trouble.append(request.url))

    def open_report(*runs, **options):
        page.goto(worldgen.write_report(runs, tmp_path / "report.html", **options).as_uri())
        return page

    yield open_report
    page.close()
    assert not trouble


@pytest.fixture(scope="session")
def games(tmp_path_factory):
    folder = tmp_path_factory.mktemp("games")
    worldgen.make_games(folder, 6)
    return folder


@pytest.fixture(scope="session")
def planned(games, tmp_path_factory):
    return worldgen.play(games, "train", out=tmp_path_factory.mktemp("planned")).run
