"""scripts/shards.sbatch on a real Slurm. Optional: set LAYOUTBENCH_TEST_SLURM=1."""

import os

import pytest

from programs import BUILD, ROOT, run, strict_json


@pytest.mark.skipif("LAYOUTBENCH_TEST_SLURM" not in os.environ, reason="needs a Slurm cluster")
def test_an_array_job_leaves_one_report(tmp_path):
    submit = ["sbatch", "--wait", "--array=1-3", "--cpus-per-task=1", f"--output={tmp_path}/%a.log"]
    flags = ["--backend=host", "--benchmark_filter=^kernel/(drift|gather|md)/.*cold", "--n=999"]
    script = ROOT / "scripts/shards.sbatch"
    done = run(*submit, script, tmp_path, *flags, cwd=ROOT, env={"LAYOUTBENCH_BUILD": str(BUILD)})
    assert done.returncode == 0, [log.read_text() for log in tmp_path.glob("*.log")]
    shards = [strict_json(path.read_text()) for path in tmp_path.glob("shard-*.json")]
    assert sorted(shard["context"]["shard_index"] for shard in shards) == [1, 2, 3]
    summary = (tmp_path / "summary.md").read_text()
    assert all(workload in summary for workload in ("drift", "gather", "md"))
    assert "missing" not in summary.lower()
