import json

import pytest

from layoutbench.entry import InputError
from programs import BUILD
from tools.publish import retrace

DRIFT = "^kernel/drift/layout:(aos|soa)/route:argument/path:scalar/cache:cold"


def aged(program, backend, size):
    """A result that another build seems to have made."""
    result = program.check(backend, DRIFT, size).result
    context = result["context"] | {"build_id": "gone", "commit": "old"}
    retrace.write_with_context(program.out, context, program.out)
    return result["context"]["commit"], result | {"context": context}


def test_a_later_build_adds_its_traces_and_its_name_and_nothing_else(gpu, layoutbench, tmp_path):
    commit, before = aged(layoutbench, "cuda", 2**16)
    assert layoutbench("--trace").status == 2
    files = [BUILD / "layoutbench", layoutbench.out, tmp_path / "traced.json"]
    status = retrace.main(list(map(str, files)))
    after = json.loads(files[2].read_text())
    assert status == 0, after["context"].get("trace_note")
    assert after["context"].pop("traced_at") == commit
    assert [set(trace["layouts"]) for trace in after["traces"]] == [{"aos", "soa"}]
    assert after | {"traces": []} == before


def test_no_file_is_overwritten(tmp_path):
    result = tmp_path / "result.json"
    result.write_text("kept")
    with pytest.raises(InputError, match="exists; name a new file"):
        retrace.main(["layoutbench", str(result), str(result)])
    assert result.read_text() == "kept"
