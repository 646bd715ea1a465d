"""Which settings carry over between views, over the whole catalogue."""

from collections import defaultdict
from itertools import permutations

import pytest

from finetti.document.scene import Lecture, Scene
from finetti.document.scopes import SHARED, scope_of
from finetti.studies.catalogue import CATALOGUE

USES = defaultdict(dict)
for view, entry in CATALOGUE.items():
    for parameter in entry.study.parameters:
        USES[parameter.name][view] = parameter
IN_SEVERAL_VIEWS = [name for name, uses in USES.items() if len(uses) > 1]


def meaning(parameter):
    """Each view of data opens on an example that suits it."""
    return parameter.name == "data" or parameter.default, parameter.allowed


@pytest.mark.parametrize("name", IN_SEVERAL_VIEWS)
def test_a_choice_carries_over_only_where_it_means_the_same(name):
    for (here, mine), (there, theirs) in permutations(USES[name].items(), 2):
        arrived = Scene(here, {name: "first"}).in_view(there)
        carried = name in arrived.chosen
        assert carried or mine is not theirs, f"{here} and {there} use one parameter: list {name} in scopes.py"
        assert not carried or meaning(mine) == meaning(theirs), f"{name} differs between {here} and {there}"
        back = arrived.with_choices({name: "second"}).in_view(here)
        assert back.chosen[name] == ("second" if carried else "first")
        assert back.in_view(there).chosen[name] == "second"


def test_a_tour_of_every_view_loses_no_choice():
    scene = Scene()
    for view, entry in CATALOGUE.items():
        scene = scene.in_view(view).with_choices({each.name: view for each in entry.study.parameters})
    for name, uses in USES.items():
        sharing = [view for view in uses if scope_of(view, name) == SHARED]
        for view in uses:
            scene = scene.in_view(view)
            assert scene.chosen[name] == (sharing[-1] if view in sharing else view)


def test_pairs_keeps_its_story_and_its_nature():
    scene = Scene("paths", {"nature": "g", "prior": 0.2}).in_view("pairs").with_choices({"story": "long-runs"})
    scene = scene.in_view("mixing").with_choices({"story": "posterior"}).in_view("pairs")
    assert scene.settings().agree_with({"story": "long-runs", "nature": "once", "prior": 0.2})
    assert scene.in_view("overview").chosen == {"nature": "g", "prior": 0.2}


def test_a_look_around_starts_from_the_newest_choice_of_each_setting():
    lecture = Lecture((Scene("field", {"prior": 0.2}, title="Mine"),)).in_view("drift")
    lecture = lecture.showing(lecture.on_show.with_choices({"prior": None, "f": "beta(2,2)"})).at(0)
    assert lecture.scene.chosen == {"prior": 0.2}
    assert lecture.in_view("paths").on_show.chosen == {"f": "beta(2,2)"}
    lecture = lecture.showing(lecture.on_show.with_choices({"prior": 0.7}))
    assert lecture.in_view("paths").on_show.chosen == {"f": "beta(2,2)", "prior": 0.7}
