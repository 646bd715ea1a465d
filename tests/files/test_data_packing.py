import base64
import json
import tracemalloc
import zlib

import numpy as np
import pytest

from finetti.core.errors import BadInput
from finetti.files.data import pack, unpack
from finetti.studies.data.dataset import Dataset, Groups, Order, example


def dataset_of(size):
    rng = np.random.default_rng(size)
    return Dataset(
        source="a.csv",
        column="<b>x</b>",
        values=rng.normal(size=size),
        rows=rng.permutation(size) + 2,
        left_out=3,
        order=Order("day", np.arange(size) * 86_400.0, dates=True),
        groups=Groups("site", np.arange(size) % 2, ("Zürich", "=1+1")),
    )


@pytest.mark.parametrize("size", [2, 2000, 2001, 140_000])
def test_a_dataset_survives_json_exactly(size):
    dataset = dataset_of(size)
    stored = json.loads(json.dumps(pack(dataset), allow_nan=False))
    assert unpack(stored) == dataset
    assert isinstance(stored["values"], list) == (size <= 2000)


def test_equality_follows_content_and_packing_is_done_once():
    dataset = dataset_of(5)
    assert dataset == dataset_of(5) != dataset_of(6)
    assert pack(dataset) is pack(dataset_of(5))


def test_an_example_is_saved_by_name():
    assert unpack(pack(example("nile"))) is example("nile")


@pytest.mark.parametrize(
    "damage",
    [
        {"size": 10**12},
        {"size": 4},
        {"size": "3"},
        {"values": [1, 2, "3"]},
        {"values": [1, 2, float("nan")]},
        {"values": [1, 2, 10**400]},
        {"values": [[1], [2], [3]]},
        {"values": {"packed": ["not base 64"]}},
        {"values": {"packed": [7]}},
        {"values": {"packed": []}},
        {"rows": [1, 2, -3]},
        {"rows": [1, 2, 2.5]},
        {"labels": ["no", "yes"]},
        {"column": None},
        {"order": {"column": "d", "dates": True, "values": [0, 1, 1e30]}},
        {"groups": {"column": "g", "names": ["a"], "codes": [0, 0, 1]}},
        {"groups": {"column": "g", "names": ["a", "b"], "codes": [0, 0, 0]}},
        {"groups": []},
        {"example": "../secret"},
    ],
    ids=lambda damage: str(damage)[:40],
)
def test_damaged_data_are_refused(damage):
    with pytest.raises(BadInput):
        unpack(pack(dataset_of(3)) | damage)


@pytest.mark.parametrize("stored", [None, [], "nile", {}])
def test_what_is_no_dataset_is_refused(stored):
    with pytest.raises(BadInput):
        unpack(stored)


def test_a_bomb_is_refused_unopened():
    bomb = {"packed": [base64.b64encode(zlib.compress(bytes(50_000_000))).decode()]}
    tracemalloc.start()
    with pytest.raises(BadInput):
        unpack(pack(dataset_of(3)) | {"values": bomb})
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1_000_000
