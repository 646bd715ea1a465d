"""How often each view’s checks raise a false alarm, and how often they find what is there."""

import numpy as np

import finetti
import inference_cases as cases
from benchmarks import false_alarms
from benchmarks.bench_groups import CENTRES, as_own_data
from benchmarks.change_verdicts import CHANGING, IID, false_alarm_rate, verdict_shares
from benchmarks.measure import Row

TRIALS, COLUMNS, SETS_EACH = 4000, 500, 25
# Change’s thresholds were not chosen with this seed.
SEED = 2027
# How many, by their length.
SERIES = {10: 500, 60: 500, 300: 300, 1000: 100}


def evidence_and_order():
    def row(what, rate, trials):
        margin = false_alarms.margin(trials)
        met = bool(abs(rate - false_alarms.LEVEL) <= margin)
        return Row(f"false alarms, {what}", f"{rate:.1%} of {trials:,}", f"5% ± {margin:.1%}", met)

    for name, case in false_alarms.ORDER_CASES.items():
        yield row(f"order: {name}", false_alarms.order_rate(*case, TRIALS), TRIALS)
    for name, case in (false_alarms.FIT_CASES | false_alarms.LONG_FIT_CASES).items():
        yield row(f"fit: {name}", false_alarms.fit_rate(*case, TRIALS // 4), TRIALS // 4)
    for name, draw in false_alarms.POWER_CASES.items():
        yield Row(f"alarms, order: {name}", f"{false_alarms.order_rate(draw, 1, TRIALS // 10):.1%} of {TRIALS // 10}")
    wrong = false_alarms.wrongly_settled_rate(TRIALS // 4)
    what = "300 draws of Normal(10, 0.5), rounded to whole numbers, that settle it for Normal(10, 0.6)"
    yield Row(what, f"{wrong:.1%} of {TRIALS // 4:,}", "at most 5%", bool(wrong <= 0.05))


def estimate():
    for kind, make in cases.SOUND.items():
        rates = [cases.alarm_rate(make, size, COLUMNS) for size in (12, 100)]
        measured = f"{rates[0]:.1%} and {rates[1]:.1%}"
        yield Row(
            f"False alarms in {COLUMNS} columns each of 12 and 100 rows: {kind}", measured, "5%", max(rates) <= 0.05
        )
    for model in cases.MODELS:
        yield Row(f"False alarms about the prior, {model}", f"{cases.prior_alarm_rate(model, COLUMNS):.1%}", "1%")
    for kind, make in cases.UNSOUND.items():
        yield Row(f"Alarms on 100 rows of {kind}", f"{cases.alarm_rate(make, 100, 100):.0%}")


def predict_and_compare():
    for view, rate in (("Predict", cases.predict_alarm_rate), ("Compare", cases.compare_alarm_rate)):
        for kind, make in cases.SOUND.items():
            rates = [rate(make, size, COLUMNS) for size in (12, 100)]
            what = f"{view}: false alarms in {COLUMNS} sets each of 12 and 100 rows a group: {kind}"
            yield Row(what, f"{rates[0]:.1%} and {rates[1]:.1%}", "5%", max(rates) <= 0.05)


def groups():
    for model in CENTRES:
        sets = [(spread, count) for spread in (0, 0.3) for count in (4, 8, 30, 250)] * SETS_EACH
        found = [
            finetti.run("groups", data=as_own_data(model, *each, seed), model=model) for seed, each in enumerate(sets)
        ]
        misfits = np.mean([each.values["misfit_group"] is not None for each in found])
        warned = np.mean([bool(each.values["warnings"]) for each in found])
        measured = f"{warned:.1%}, and a misfit in {misfits:.1%}"
        yield Row(
            f"False alarms in {len(sets)} sets of 4 to 250 exchangeable groups, {model}", measured, "5%", warned <= 0.05
        )


def change():
    lengths = " / ".join(f"{size:,}" for size in SERIES)
    for name, draw in IID.items():
        rates = [false_alarm_rate(draw, size, trials, SEED) for size, trials in SERIES.items()]
        measured = " / ".join(f"{rate:.1%}" for rate in rates)
        yield Row(
            f"IID, {name}: a change, trend or wander asserted in {lengths} rows", measured, "5%", max(rates) <= 0.05
        )
    for name, (verdict, draw) in CHANGING.items():
        measured = " / ".join(f"{verdict_shares(draw, size, 100, SEED)[verdict]:.0%}" for size in (30, 100, 300))
        yield Row(f"{name}: called “{verdict}” in 30 / 100 / 300 rows", measured)


def rows():
    for part in (evidence_and_order, estimate, predict_and_compare, groups, change):
        yield from part()
