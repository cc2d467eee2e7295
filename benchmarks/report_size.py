"""Writes the report of some runs, and times it in Chromium, from the request until a step shows.

    worldgen games --count 980 --out games
    worldgen play alfworld --data games --split train --out runs/alfworld
    worldgen play crafter --out runs/crafter
    python benchmarks/report_size.py runs

These are wall-clock times, so the machine has to be quiet. It needs the extra `browser`.
"""

import argparse
import shutil
import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

import worldgen

TRIES = 5


def seconds_to_open(browser, address):
    page = browser.new_page(offline=True)
    began = time.perf_counter()
    page.goto(address)
    page.wait_for_selector("#outcome mark", state="attached")
    page.evaluate("new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))")
    seconds = time.perf_counter() - began
    page.close()
    return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("runs", type=Path, nargs="+")
    args = parser.parse_args()
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        began = time.perf_counter()
        report = worldgen.write_report(args.runs, Path(folder, "report.html"))
        print(f"{report.stat().st_size / 1e6:.1f} MB, written in {time.perf_counter() - began:.0f} s")
        # Chromium calls home unless no name resolves.
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--host-resolver-rules=MAP * ~NOTFOUND"]
        )
        page = browser.new_page(offline=True)
        page.goto(report.as_uri())
        runs = {one.get_attribute("value"): one.text_content() for one in page.locator("#run option").all()}
        page.close()
        for run, name in runs.items():
            times = [seconds_to_open(browser, f"{report.as_uri()}#run={run}&episode=1") for _ in range(TRIES)]
            print(f"{name}: opens in {statistics.median(times):.2f} s, and at worst in {max(times):.2f}")


if __name__ == "__main__":
    main()
