import pandas as pd
import pytest
from matplotlib.figure import Figure

import evenhand as api
from tests.table import SHOWDOWN

CALLS = {
    "simulate pig -s hold -s random": lambda **more: api.simulate("pig", strategy=["hold", "random"], **more),
    "compare pig quick target=80": lambda **more: api.compare("pig", "quick", "target=80", **more),
    "sweep pig target=20,30 --set head_start=2": lambda **more: api.sweep(
        "pig", {"target": [20, 30]}, set={"head_start": 2}, **more
    ),
    "tournament manresa --factions": lambda **more: api.tournament("manresa", factions=True, **more),
    "robustness pig --vary target=50..150 --worlds 4": lambda **more: api.robustness(
        "pig", vary="target=50..150", worlds=4, **more
    ),
}


def untimed(document):
    if isinstance(document, dict):
        return {key: untimed(part) for key, part in document.items() if key != "timing"}
    return list(map(untimed, document)) if isinstance(document, list) else document


@pytest.mark.parametrize("line", CALLS)
def test_a_function_gives_what_its_command_gives_as_tables_figures_and_a_saved_run(evenhand, line):
    result = CALLS[line](games=400, seed=3, out="run")
    assert untimed(result.to_dict()) == untimed(evenhand(*line.split(), "-n", 400, "--seed", 3, "--json").json)
    assert api.load("run").to_dict() == result.to_dict()
    for name, table in result.tables.items():
        assert pd.read_csv(f"run/{name}.csv").shape == table.shape
    figures = api.plot(result)
    assert figures
    assert all(isinstance(figure, Figure) and figure.axes[0].has_data() for figure in figures.values())
    assert "<table" in result._repr_html_()
    assert result.findings[0] in repr(result)


def test_a_notebook_shows_names_as_text():
    shown = api.simulate(SHOWDOWN, games=100)._repr_html_()
    assert "&lt;b&gt;Showdown" in shown
    assert "<script>" not in shown


def test_a_function_prints_nothing(capsys):
    api.simulate("pig", games=101, strategy=["hold", "random"])
    assert capsys.readouterr() == ("", "")


def test_a_misspelt_option_and_bad_input_name_their_cause():
    with pytest.raises(TypeError, match="Did you mean players"):
        api.simulate("pig", player=3)
    with pytest.raises(TypeError, match="fixed_seats: expected True or False"):
        api.simulate("pig", fixed_seats="no")
    with pytest.raises(TypeError, match="the same option"):
        api.simulate("pig", strategy="hold", strategies=["random"])
    with pytest.raises(api.BadInput, match="Did you mean target"):
        api.simulate("pig", set={"targt": 3})
