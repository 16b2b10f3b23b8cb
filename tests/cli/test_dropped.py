"""`loam FOLDER`, which is what dropping a folder on the tool runs. No window can open here, so the
error that follows tells how far it got; test_windows.py opens one."""
import os

from projects import write_project

NO_DISPLAY = {"SDL_VIDEODRIVER": "dummy"}


def test_a_folder_without_a_recipe_gets_one_once(loam, materials):
    write_project(loam.folder / "land", materials).write_text("guid: 12\n")
    first, second = (loam.fails("land", env=NO_DISPLAY) for _ in range(2))
    assert "wrote land/terrain.yaml" in first and "wrote" not in second
    assert "cannot open a window" in first and "cannot open a window" in second


def test_the_last_saved_recipe_is_viewed_unless_one_is_named(loam, materials):
    older = write_project(loam.folder / "land", materials)
    os.utime(older, (0, 0))
    older.with_name("x.yml").write_text("loam: 1\nlayrs: []\n")
    message = loam.fails("land", env=NO_DISPLAY)
    assert "land/x.yml: taken as the last saved of 2 recipes" in message and "x.yml:2:" in message
    assert "cannot open a window" in loam.fails("land/world.yaml", env=NO_DISPLAY)
    assert not older.with_name("terrain.yaml").exists()


def test_a_command_wins_over_a_folder_of_its_name(loam):
    (loam.folder / "bake").mkdir()
    assert "bake needs" in loam.fails("bake", status=2)
