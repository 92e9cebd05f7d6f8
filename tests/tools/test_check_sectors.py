import json

import pytest

from tools.nsight import check_model


@pytest.mark.parametrize(("replayed", "status"), [(1015, 0), (1025, 1), (None, 1)])
def test_replayed_sectors_have_two_percent(tmp_path, replayed, status):
    keys = {"family": "kernel", "layout": "aos", "path": "scalar"}
    counts = {"aos": {"load_sectors": replayed, "store_sectors": 0}} if replayed else {}
    result = {
        "context": {},
        "traces": [{"group": "g", "layouts": counts}],
        "benchmarks": [{"name": "cell", "group": "g", "keys": keys, "verified": 1}],
    }
    lines = ['"ID","Metric Name","Metric Unit","Metric Value"']
    lines += [f'"0","{metric}","sector","500"' for metric in check_model.SECTORS]
    files = [tmp_path / "counters.csv", tmp_path / "result.json"]
    files[0].write_text("\n".join(lines))
    files[1].write_text(json.dumps(result))
    assert check_model.main(["--sectors", "--saved", *map(str, files)]) == status
