"""What of a problem set a student may have. It is built from what may be seen, so nothing else can slip in."""

import hashlib
import json
import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from finetti.document.answer_keys import LIVE_NAME, WITHHELD, WITHHELD_PROSE
from finetti.document.notes import Block, questions_in, read_notes, varied_in
from finetti.document.questions import ONLY_WORDS, question_scene, with_question_picture
from finetti.document.scene import HandIn, Lecture, Scene
from finetti.studies.data.dataset import Dataset

_SHOWN_TITLES = ("", "Try", "Hint", "Question")
_FINGERPRINT_DIGITS = 16


def student_copy(master: Sequence[Scene]) -> Lecture:
    return Lecture(tuple(map(without_keys, master)), hand_in=HandIn(set_fingerprint(master)))


def without_keys(scene: Scene) -> Scene:
    """On the questions' own picture, with no key, reply, derivation, answer or private note."""
    asked = with_question_picture(scene)
    own = {each.name: asked.chosen[each.name] for each in asked.settings() if each.name in asked.chosen}
    picture = Scene(asked.view, own, asked.step, asked.zoom, pin=asked.pin)
    return replace(picture, title=scene.title, notes=_notes_without_keys(scene), text_only=scene.text_only)


def key_names(scene: Scene) -> set[str]:
    """The values that would give an answer away. A setting is on show anyway."""
    names = {name for _, key in questions_in(scene.notes) for name in key.names}
    return names - {parameter.name for parameter in question_scene(scene).settings()}


def _notes_without_keys(scene: Scene) -> str:
    secret = key_names(scene)

    def blanked(live: re.Match[str]) -> str:
        return "…" if live[1] in secret else live[0]

    shown = [block for block in read_notes(scene.notes) if block.title in _SHOWN_TITLES]
    if not any(block.hides for block in shown):
        shown = [_hiding_numbers(block) for block in shown]
    blocks = [LIVE_NAME.sub(blanked, _typed(block)) for block in shown]
    return "\n\n".join([*blocks, *(f"Vary: {name} {values}" for name, values in varied_in(scene.notes).items())])


def _hiding_numbers(block: Block) -> Block:
    """Where the author has not said what to hide: the picture may well print the number that is asked for."""
    asks_for_number = block.answer_key and block.answer_key.kind not in ("choice", "prose")
    return replace(block, hides="numbers") if asks_for_number else block


def _typed(block: Block) -> str:
    rows = [(f"{block.title}: " if block.title else "") + "\n".join(block.rows)]
    if key := block.answer_key:
        rows += [f"Choice: {choice}" for choice in block.choices]
        rows.append(f"Answer: {WITHHELD_PROSE if key.kind == 'prose' else WITHHELD}")
        rows += [f"Hide: {block.hides}"] if block.hides else []
    return "\n".join(rows)


def set_fingerprint(master: Sequence[Scene]) -> str:
    """Of what is asked. It tells nothing of the keys, and stays the same when they, hints or titles are corrected."""
    asked = []
    for scene in map(without_keys, master):
        varied = dict(varied_in(scene.notes))
        if wordings := [[block.name, block.choices] for block, _ in questions_in(scene.notes)]:
            asked.append([picture_of(scene, but_for=varied), varied, wordings])
    return hashlib.sha256(json.dumps(asked, sort_keys=True).encode()).hexdigest()[:_FINGERPRINT_DIGITS]


def picture_of(scene: Scene, but_for: Collection[str] = ()) -> dict[str, object]:
    """What the scene's questions are about. Defaults are left out, so that a later release may add settings."""
    asked = question_scene(scene)
    settings = asked.settings()
    left_out = {*but_for, *ONLY_WORDS}
    chosen = {each: settings[each] for each in settings if not settings.at_default(each) and each.name not in left_out}
    texts = {each.name: value.key if isinstance(value, Dataset) else each.text(value) for each, value in chosen.items()}
    return {"view": asked.view, "settings": texts}
