import pytest
from joblib import parallel_config

from imbalance_lab.cli.main import main
from tests.examples import payments


@pytest.fixture
def command(tmp_path, capsys):
    def run(*options, table=None, model="logistic"):
        path = tmp_path / "it's <b>.csv"
        (payments() if table is None else table).to_csv(path, index=False)
        chosen = ["--model", model] if model else []
        with parallel_config("sequential"):
            status = main(["compare", str(path), *chosen, *map(str, options)])
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def cli(capsys):
    def run(*arguments):
        with parallel_config("sequential"):
            return main(list(map(str, arguments))), *capsys.readouterr()

    return run
