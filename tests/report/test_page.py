import html
import json
import re
import shutil
import subprocess

import pytest

from synthetic import Builder, kernel_name

BROWSER = shutil.which("chromium") or shutil.which("chromium-browser")
MARKUP = "<b>$x_1$&=1+1"

# Uses the page as a reader would, and leaves what it saw in the title.
VISIT = """<script>
addEventListener("load", () => {
  const column = (i) => [...document.querySelectorAll("#table tbody tr")]
    .map((row) => row.cells[i].textContent);
  const seen = { first: column(0).length };
  document.getElementById("more").click();
  seen.all = column(0).length;
  const input = document.getElementById("filter");
  input.value = "KERNEL/ cold";
  input.dispatchEvent(new Event("input"));
  const time = document.querySelector("[data-column=time_ns] button");
  time.click();
  seen.ascending = column(1);
  time.click();
  seen.descending = column(1);
  seen.name = column(0)[0];
  const part = document.getElementById("workload-1");
  seen.open = [part.open];
  document.querySelector(".advice a").click();
  seen.open.push(part.open);
  seen.injected = document.querySelectorAll("b").length;
  seen.images = [...document.images].map((image) => image.naturalWidth > 0);
  seen.fetched = performance.getEntriesByType("resource").length;
  document.title = JSON.stringify(seen);
});
</script>"""


@pytest.mark.skipif(BROWSER is None, reason="chromium is not installed")
def test_the_page_opens_offline_and_its_table_sorts_and_filters(make_report, tmp_path):
    builder = Builder(noise=0).layouts({"aos": 9e3, "soa": 1e5, "split": 2e4}, workload=MARKUP)
    builder.skip(kernel_name("blocks", MARKUP))
    for size in range(300):
        builder.add(f"ceiling/read/bytes:{size}", 1e3)
    folder, _ = make_report(builder)
    page = tmp_path / "alone.html"
    page.write_text((folder / "report.html").read_text() + VISIT)
    # Chromium's sandbox does not start as root, which is how containers run tests.
    flags = ["--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking"]
    flags += [f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom", page.as_uri()]
    dom = subprocess.run([BROWSER, *flags], capture_output=True, text=True, timeout=120, check=True)
    assert json.loads(html.unescape(re.search("<title>(.*?)</title>", dom.stdout)[1])) == {
        "first": 200,
        "all": 305,
        "ascending": ["9.00", "9.00", "20.00", "100.00", ""],
        "descending": ["100.00", "20.00", "9.00", "9.00", ""],
        "name": kernel_name("soa", MARKUP),
        "injected": 0,
        "images": [True, True],
        "open": [False, True],
        "fetched": 0,
    }
