"""A master file's questions, with the keys for any student's numbers."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from finetti.core.errors import BadInput
from finetti.core.wording import quoted
from finetti.document.answer_keys import AnswerKey
from finetti.document.marking import Answer, answer_in, setting_texts
from finetti.document.mistakes import giveaways_in, mistakes_in
from finetti.document.notes import is_withheld, questions_in, varied_in
from finetti.document.own_numbers import with_own_numbers
from finetti.document.questions import check_question, question_scene
from finetti.document.scene import HandIn, Scene
from finetti.document.student_copy import picture_of, set_fingerprint, without_keys
from finetti.engine.workers import Workers
from finetti.studies.catalogue import CATALOGUE
from finetti.studies.study import Result

_TRIAL_STUDENTS = 12


@dataclass(frozen=True)
class Problem:
    # Of its scene, from 0.
    place: int
    # Such as "3.2": the second question of the third scene.
    label: str
    # What a student's copy saves its answer under.
    name: str
    key: AnswerKey


class ProblemSet:
    def __init__(self, master: Sequence[Scene], workers: Workers) -> None:
        if any(is_withheld(scene.notes) for scene in master):
            raise BadInput("This is a student’s copy, which holds no keys. Use the master file that it was made from.")
        self.scenes, self._workers = master, workers
        self.fingerprint = set_fingerprint(master)
        self.problems = [problem for place, scene in enumerate(master) for problem in _problems(place, scene)]
        if not self.problems:
            raise BadInput("There are no questions in these scenes.")
        self._keys: dict[str, dict[Problem, Answer | None]] = {}

    def check(self) -> Iterator[float]:
        """Refuse a set that has a mistake, or a question with no answer for some trial student's numbers."""
        for place, scene in enumerate(self.scenes):
            try:
                mistakes = mistakes_in(scene, self._result(scene) if scene.posed else None)
                # With no question, a scene may be a lecture's, so these are not named while it is written.
                if mistakes := mistakes or list(giveaways_in(scene.notes)):
                    raise BadInput(" ".join(mistakes))
                for trial in range(_TRIAL_STUDENTS if scene.posed and varied_in(scene.notes) else 0):
                    self._check_keys(place, f"trial {trial}")
            except BadInput as error:
                raise BadInput(f"Scene {place + 1}, {quoted(scene.heading)}. {error}") from error
            yield (place + 1) / len(self.scenes)

    def _check_keys(self, place: int, student: str) -> None:
        scene = self.scene_for(place, student)
        for problem, key in self.keys_in(place, scene).items():
            if key is None and problem.key.kind != "prose":
                raise BadInput(f"Question {problem.label} has no answer for a student who gets {own_numbers(scene)}.")

    def scene_for(self, place: int, student: str) -> Scene:
        return with_own_numbers(self.scenes[place], HandIn(self.fingerprint, student))

    def keys_in(self, place: int, scene: Scene) -> dict[Problem, Answer | None]:
        """For one student's version of the scene at `place`. Students with the same numbers share one run."""
        numbers = json.dumps([place, picture_of(scene)])
        if numbers not in self._keys:
            result, problems = self._result(scene), [each for each in self.problems if each.place == place]
            self._keys[numbers] = {problem: answer_in(result, problem.key) for problem in problems}
        return self._keys[numbers]

    def _result(self, scene: Scene) -> Result:
        asked = question_scene(scene)
        check_question(scene, asked)
        result: Result
        for result in CATALOGUE[asked.view].study.run(asked.settings(), self._workers):  # noqa: B007
            self._workers.checkpoint()
        return result


def own_numbers(scene: Scene) -> str:
    texts = setting_texts(varied_in(scene.notes), question_scene(scene).settings())
    return ", ".join(f"{name} = {text}" for name, text in texts.items())


def _problems(place: int, scene: Scene) -> Iterator[Problem]:
    pairs = zip(questions_in(scene.notes), questions_in(without_keys(scene).notes), strict=True)
    for number, ((_, key), (copied, _)) in enumerate(pairs, 1):
        yield Problem(place, f"{place + 1}.{number}", copied.name, key)
