"""However a growing bill is cut into parts, named and tidied away, its last export is what counts."""

import random
import shutil

import pytest

from fixtures.cloud_folder import Bills, aws


@pytest.mark.slow
@pytest.mark.parametrize("seed", [*range(15), 62])
def test_the_last_export_counts(tmp_path, seed):
    chance, bills = random.Random(seed), Bills(tmp_path)
    pattern = ["cur-0000{{}}.csv", "run-{run}/cur-{{}}.csv", "part-0000{{}}-{run}abc.csv"][seed % 3]
    costs = {}
    for run in range(1, 6):
        costs |= {(day, role): chance.randint(1, 9) for day in (2 * run - 1, 2 * run) for role in "abc"}
        costs[chance.choice(list(costs))] = chance.randint(1, 9)
        lines = [line for (day, role), cost in costs.items() for line in aws([day], cost, principal=role)]
        if seed % 2:
            chance.shuffle(lines)
        if chance.random() < 0.3:
            shutil.rmtree(bills.folder, ignore_errors=True)
        size = chance.choice([3, 6, 6, 12, 30])
        bills.save(pattern.format(run=run), *(lines[at : at + size] for at in range(0, len(lines), size)))
        if run == 5 or chance.random() < 0.7:
            assert bills.total() == sum(costs.values()), f"after run {run}"
