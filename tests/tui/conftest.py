import pytest

from referee.game.saves import load_armies, new_game


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("REFEREE_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("NO_COLOR", raising=False)
    return tmp_path / "home"


@pytest.fixture
def start_game():
    games = []

    def started(first="reach-militia", second="fen-horde", **options):
        games.append(new_game(load_armies([str(first), str(second)]), seed=7, **options))
        return games[-1]

    yield started
    for game in games:
        game.close()


@pytest.fixture
def game(start_game):
    return start_game()


@pytest.fixture
def write_army(tmp_path):
    def written(names, title="Levy", extra=""):
        unit = '[[unit]]\nname = "{}"\nmodels = 10\npoints = 50\nprofile = "4 3 3 3 3 1 3 1 7"\n'
        path = tmp_path / f"levy-{len(list(tmp_path.glob('*.toml')))}.toml"
        text = f'name = "{title}"\nruleset = "whfb6"\n' + "".join(map(unit.format, names)) + extra
        path.write_text(text, encoding="utf-8")
        return path

    return written
