import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from finetti.core.errors import BadInput
from finetti.document.scene import Lecture, Scene, Scratch
from finetti.files.scene_file import VERSION, KnownFile, fingerprint_of, read_lecture, write_lecture
from finetti.studies.catalogue import CATALOGUE
from finetti.studies.data.dataset import DATA, Dataset, Origin

SAVED = Path(__file__).parent / "saved"
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=250)
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(["data", "f", "example"]), inner),
    max_leaves=6,
)


def dataset(size):
    values = np.random.default_rng(1).random(size)
    return Dataset(source="scores.csv", column="score", values=values, rows=np.arange(size) + 2)


def reopened(lecture, folder):
    write_lecture(folder / "talk.finetti", lecture)
    return read_lecture(folder / "talk.finetti")


def refusal(content, folder):
    path = folder / "talk.finetti"
    path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    with pytest.raises(BadInput, match=r"talk\.finetti") as caught:
        read_lecture(path)
    return str(caught.value)


def one_scene(**entry):
    return {"format": "finetti", "version": 1, "scenes": [{"view": "paths"} | entry]}


def test_there_is_a_saved_file_of_every_format():
    assert {json.loads(path.read_bytes())["version"] for path in SAVED.iterdir()} == set(range(1, VERSION + 1))


def test_format_1_opens_whole():
    path = SAVED / "format-1.finetti"
    written, scenes = json.loads(path.read_bytes())["scenes"], read_lecture(path).scenes
    assert len(scenes) == len(written) >= 23
    for scene, entry in zip(scenes, written, strict=True):
        assert (scene.view, scene.title, scene.step) == (entry["view"], entry["title"], entry["step"])
        assert scene.settings().agree_with({k: v for k, v in entry["settings"].items() if k != "data"})
        assert entry["settings"].keys() <= scene.settings().to_json().keys()
    assert scenes[0].notes == "Odds: $\\pi / (1 - \\pi)$\n<b>Zürich</b>"
    assert scenes[0].zoom == {"paths": (0.25, 0.5, 0.0, 1.0)}
    assert np.array_equal(scenes[-1].settings()[DATA].values, dataset(3000).values)


def test_format_1_choices_for_other_views_apply_where_they_did(tmp_path):
    flat = {"red": 7, "story": "long-runs", "horizon": 70, "unheard_of": 1}
    (path := tmp_path / "talk.finetti").write_text(json.dumps(one_scene(view="ratio", other_views=flat)))
    scene = reopened(read_lecture(path), tmp_path).scene
    for view, name in (("urn", "red"), ("pairs", "story"), ("paths", "horizon"), ("wrong-model", "horizon")):
        assert scene.in_view(view).settings().to_json()[name] == flat[name]
    assert "story" not in scene.in_view("mixing").chosen
    assert scene.other_views["shared"]["unheard_of"] == 1
    assert read_lecture(SAVED / "format-1.finetti").scene.in_view("urn").chosen["red"] == 7


def test_format_2_opens_whole(tmp_path):
    lecture = read_lecture(SAVED / "format-2.finetti")
    runs, problem, data = lecture.scenes
    assert (runs.title, runs.notes, runs.step) == ("Long runs", "Odds: $3/7$\n<b>Zürich</b>", 4)
    assert runs.zoom == {"runs": (0.25, 0.5, 0.0, 1.0)}
    assert runs.settings().agree_with({"story": "long-runs", "nature": "mix", "prior": 0.3})
    assert (runs.in_view("mixing").chosen["story"], runs.in_view("paths").chosen["nature"]) == ("posterior", "g")
    assert (runs.pin.chosen["prior"], runs.text_only, runs.one_at_a_time, runs.only_plot) == (0.8, True, True, "cdfs")
    assert (runs.sliders, runs.stops, runs.private_notes) == (("prior", "f"), (5, 2**31 - 1), "Ask first.")
    looking = lecture.at_scratch().on_show
    assert (looking.view, looking.chosen["red"], looking.chosen.get("prior")) == ("urn", 7, None)
    assert problem.answers == {"What is the belief after this draw?": "3/8"}
    assert (problem.chosen["prior"], problem.posed.chosen["prior"]) == (0.6, 0.2)
    assert np.array_equal(data.settings()[DATA].values, dataset(5).values)
    assert reopened(lecture, tmp_path) == lecture


def test_scenes_are_never_saved_over_the_file_of_their_data(tmp_path):
    (source := tmp_path / "scores.csv").write_text("score\n0.5\n")
    (link := tmp_path / "talk.finetti").hardlink_to(source)
    data = replace(dataset(3), origin=Origin(path=source, opened_here=True))
    beside = Scene(scratch=Scratch("data", {"shared": {"data": data}}))
    for scene in (Scene("data", {"data": data}), Scene("urn", {"data": data}), beside):
        for path in (source, link):
            with pytest.raises(BadInput, match="was read from"):
                KnownFile(path, fingerprint_of(path)).write(Lecture((scene,)))
    assert source.read_text() == "score\n0.5\n"


@pytest.mark.parametrize("view", CATALOGUE)
def test_every_view_and_example_reopens_with_the_same_settings(view, tmp_path):
    scenes = tuple(Scene(view).with_choices(example) for example in [{}, *CATALOGUE[view].study.examples.values()])
    again = reopened(Lecture(scenes), tmp_path).scenes
    assert [scene.settings() for scene in again] == [scene.settings() for scene in scenes]


def test_a_scene_keeps_everything(tmp_path):
    chosen = {"prior": 0.3, "g": "beta(2,1.6)", "red": "7", "data": dataset(5)}
    scene = Scene("paths", chosen, 12, {"paths": (0.1, 0.6, 0.0, 1.0)}, "<i>Ünï</i> 😀", "one\n\n$x$ two\n")
    assert reopened(Lecture((scene, Scene())), tmp_path) == Lecture((scene, Scene()))


def test_data_are_stored_once(tmp_path):
    scene = Scene("data", {"data": dataset(20_000)})
    write_lecture(tmp_path / "one", Lecture((scene,)))
    write_lecture(tmp_path / "ten", Lecture((scene,) * 10))
    assert (tmp_path / "ten").stat().st_size < 1.1 * (tmp_path / "one").stat().st_size


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\x89PNG\r\n\x1a\n\xff\xfe", "not a scene file"),
        (b"trial,score\n1,0.5", "not a scene file"),
        (b'{"format": "finetti",\n"version": 1, "scen', "damaged at line 2"),
        (b"[" * 100_000, "damaged"),
        (b'{"version": ' + b"9" * 5000 + b"}", "damaged"),
        (one_scene() | {"version": VERSION + 1}, "newer Finetti"),
        (one_scene() | {"scenes": []}, "from 1 to 1,000 scenes"),
        (one_scene(view="gone"), "no view called “gone”"),
        (one_scene(settings={"paths": 10**13}), "paths must be a whole number from 1"),
        (one_scene(settings={"priro": 0.5}), "Did you mean prior"),
        (one_scene(note="typo"), "“note” is not one of"),
        (one_scene(zoom={"paths": [0, 0, 0, 1]}), "zoom"),
        (one_scene() | {"data": {key: {"size": 9_000_000} for key in "abcd"}}, "30,000,000 observations in all"),
        (b'{"format": "finetti", "version": 1, "scenes": [{"notes": "a", "notes": "b"}]}', "“notes” is given twice"),
        (one_scene(other_views={"gone": {}}) | {"version": 2}, "“gone” is not one of shared"),
        (one_scene(answers={"Why?": 3}), "an answer must be text"),
        (one_scene(step=-1), "step"),
        (one_scene(notes="x" * 20_001), "notes"),
        (one_scene(view="data", settings={"data": {"data": "lost"}}), "missing"),
        (one_scene(view="data", settings={"file": "/etc/hosts"}), "no setting “file”"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_its_cause(content, cause, tmp_path):
    assert cause in refusal(content, tmp_path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_again_by_a_text_editor_opens(encoding, tmp_path):
    lecture = Lecture((Scene(title="Zürich", notes="a\nb"),))
    write_lecture(path := tmp_path / "talk.finetti", lecture)
    path.write_bytes(path.read_text(encoding="utf-8").replace("\n", "\r\n").encode(encoding))
    assert read_lecture(path) == lecture


def test_a_carried_setting_past_its_limit_is_never_used(tmp_path):
    (path := tmp_path / "talk.finetti").write_text(json.dumps(one_scene(view="urn", other_views={"paths": 10**13})))
    carried = read_lecture(path).scene.in_view("paths")
    assert carried.settings() == Scene("paths", {"words": "none", "details": "on"}).settings()


def places_in(node):
    for key in node if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places_in(node[key])


@seeded
@given(st.data(), st.sampled_from(list(CATALOGUE)), ANY_JSON)
def test_any_changed_value_is_refused_or_opens_and_saves_again(tmp_path_factory, data, view, value):
    path = tmp_path_factory.getbasetemp() / "changed.finetti"
    scene = Scene(view, {"data": dataset(3)}, 1, {"plot": (0, 0.5, 0, 1)}, "Title", "Question: Why?\nAnswer: prior")
    scratch = Scratch("urn", {"shared": {"red": 7}})
    write_lecture(path, Lecture((replace(scene, answers={"Why?": "1"}, scratch=scratch, posed=Scene("drift")),)))
    content = json.loads(path.read_bytes())
    places = list(places_in(content))
    node, key = places[data.draw(st.integers(0, len(places) - 1))]
    node[key] = value
    path.write_text(json.dumps(content))
    try:
        lecture = read_lecture(path)
    except BadInput:
        return
    assert reopened(lecture, path.parent).scene.settings() == lecture.scene.settings()
