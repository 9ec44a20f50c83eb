from base64 import b64decode
from io import BytesIO
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from PIL import Image

import reports
import sim
import strategies

TOUR = Path(__file__).parents[2] / "examples" / "tour.ipynb"


@pytest.mark.slow
def test_the_tour_runs_in_a_real_kernel_and_shows_progress():
    notebook = nbformat.read(TOUR, 4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in cells)
    updates = []

    class Client(NotebookClient):
        def process_message(self, message, cell, index):
            updates.extend(
                [message["content"]["data"]["text/html"]] if message["msg_type"] == "update_display_data" else []
            )
            return super().process_message(message, cell, index)

    Client(notebook, timeout=300).execute()
    study, kept, mine, position, advice = (cell.outputs[-1]["data"]["text/html"] for cell in cells)
    assert "attacker wins most" in study and "move-6" in kept and "hugger wins most" in mine
    assert "<img" in position and "if champion plays on" in advice
    assert any("<progress" in update and "of 20,000 games" in update for update in updates) and updates[-1] == ""


@pytest.mark.parametrize("game", ["fast111", "formula-c"])
def test_a_short_repr_and_a_display_in_which_names_stay_text(game):
    rules, named = sim.load_rules(game, {"name": "<i>x"}), strategies.find(game, "greedy").named("<i>x")
    result = sim.simulate(rules, named, games=50, seed=1)
    for shown in (rules, named, result, reports.replay(result), sim.new_game(rules, 1)):
        assert len(repr(shown)) < 200 and "<i>x" in repr(shown)
        assert "<i>" not in (page := shown._repr_html_()) and "&lt;i&gt;x" in page


@pytest.mark.slow
def test_a_figure_shows_in_a_fresh_notebook_and_once_after_pyplot():
    cells = [
        "import sim, reports\nrun = sim.simulate('fast111', 'greedy', games=200, seed=1, progress=None)",
        "reports.figures(run)['seats']",
        "import matplotlib.pyplot as plt\nplt.close(plt.figure())\nreports.figures(run)['seats']",
    ]
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, cells)])
    NotebookClient(notebook, timeout=300).execute()
    for cell in notebook.cells[1:]:
        (shown,) = (output["data"] for output in cell.outputs if "data" in output)
        darkest, lightest = Image.open(BytesIO(b64decode(shown["image/png"]))).convert("L").getextrema()
        assert darkest < 100 and lightest == 255
