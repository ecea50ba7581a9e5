from tests.playing import mean_score
from tests.serving import ROOT, run_python


def test_a_short_run_learns_from_near_the_lottery(server, tmp_path):
    flags = ("--url", server.url, "--rounds", 5, "--villages", 20)
    done = run_python(ROOT / "examples" / "train_numpy.py", *flags, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    lines = done.stdout.splitlines()
    assert float(lines[1].split()[1]) < mean_score("hard", "random", 20) + 0.1
    tested = [float(line.split()[-1]) for line in lines if line.startswith("Test split")]
    assert len(tested) == 2
    assert min(tested) > 0.5
