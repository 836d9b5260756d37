"""Parts of one export add up, and a later export replaces an earlier one."""

import shutil
import zipfile

import pytest

from cacheledger.errors import UserError
from cacheledger.loading.forget import forget
from cacheledger.loading.load import load
from fixtures.cloud_bills import (
    ACCOUNT,
    SONNET_INPUT,
    aws_line,
    azure_line,
    ec2_line,
    focus_line,
    google_line,
)
from fixtures.cloud_folder import Bills, aws, google

FIRST_RUN, SECOND_RUN = "3f2a9c1e-1111-4a6b-9c0d-aaaaaaaaaaaa", "0b7d4e55-2222-4f10-8e3a-bbbbbbbbbbbb"


@pytest.fixture
def bills(tmp_path):
    return Bills(tmp_path)


LAYOUTS = {
    "overwritten": ("cur-0000{}.snappy.parquet", "cur-0000{}.snappy.parquet"),
    "a folder for each run": (f"{FIRST_RUN}/cur-{{}}.csv.gz", f"{SECOND_RUN}/cur-{{}}.csv.gz"),
    "ids in names": (f"part-0000{{}}-{FIRST_RUN}.c000.csv", f"part-0000{{}}-{SECOND_RUN}.c000.csv"),
    "dates in names": ("bill-2026-11-09-00000000000{}.csv", "bill-2026-11-10-00000000000{}.csv"),
    "unrelated folders": ("old/part_0_000{}.csv", "new/part_0_000{}.csv"),
}


@pytest.mark.parametrize("is_loaded_between", [True, False])
@pytest.mark.parametrize(("first", "second"), LAYOUTS.values(), ids=LAYOUTS)
def test_a_bill_in_parts_exported_twice_counts_once(bills, first, second, is_loaded_between):
    bills.save(first, aws([1, 2]), aws([3, 4]), aws([5, 6]))
    if is_loaded_between:
        assert bills.total() == 6
    bills.save(second, aws([1, 3, 5, 7], 0.5), aws([2, 4, 6], 0.5))  # one part fewer, and cut another way
    replaced = bills.load()
    assert bills.total() == 3.5
    assert replaced == [(6, 3)] or (first == second and not is_loaded_between)
    bills.save("other-account.csv", aws([1], account="2" * 12))
    assert (bills.load(), bills.total()) == ([], 4.5)


def test_equal_lines_in_two_parts_add_up(bills):
    bills.save("cur-0000{}.csv", aws([1, 1, 2]), aws([1, 2]))
    assert bills.total() == 5


def test_a_part_that_arrives_late_adds(bills):
    bills.save("cur-00001.csv", aws([1, 2], tags={"team": "a"}))
    assert bills.total() == 2
    (bills.folder / "cur-00001.csv").unlink()
    bills.save("cur-00002.csv", aws([1, 2], tags={"team": "b"}))
    assert bills.total() == 4


@pytest.mark.parametrize("second", ["1/cur-0000{}.csv", "2/cur-0000{}.csv"])
def test_a_part_that_did_not_change_still_counts(bills, second):
    bills.save("1/cur-0000{}.csv", aws([1, 2]), aws([1, 2], hour=5))
    bills.load()
    bills.save(second, aws([1, 2]), aws([1, 2], 3, hour=5))
    assert (bills.load(), bills.total()) == ([(4, 8)], 8)


def test_a_load_in_the_middle_of_a_download_loses_nothing(bills):
    bills.save("1/cur-0000{}.csv", aws([1, 3]), aws([2, 4]))
    bills.load()
    bills.save("2/cur-00001.csv", aws([1, 3, 5]))
    bills.load()
    bills.save("2/cur-00002.csv", aws([2, 4]))
    assert bills.total() == 5


@pytest.mark.parametrize("emptied", [True, False])
def test_a_part_that_the_later_export_lacks(bills, emptied):
    bills.save("cur-0000{}.csv", aws([1, 2, 3]), aws([2], account="2" * 12) + aws([3], hour=5))
    bills.load()
    (bills.folder / "cur-00002.csv").unlink()
    bills.save("cur-0000{}.csv", aws([1, 2, 3], 2), *[[ec2_line()]] * emptied)
    assert (bills.load(), bills.total()) == ([(5, 6)], 6)


def test_a_rerun_that_drops_the_first_day_and_an_account(bills):
    bills.save(f"{FIRST_RUN}/cur-1.csv", aws([1, 2, 3]) + aws([2], account="2" * 12))
    bills.save(f"{SECOND_RUN}/cur-1.csv", aws([2, 3], 2))
    assert bills.total() == 4


def test_the_export_that_reaches_further_is_later_whenever_it_was_copied(bills):
    bills.save("a/cur.csv", aws([1, 2, 3], 2))
    bills.save("b/cur.csv", aws([1, 2]))
    assert bills.total() == 6


def test_the_time_in_a_folder_outranks_that_of_the_file(bills):
    bills.save(f"2026-12-05T04:10:22.511Z-{FIRST_RUN}/cur-00001.csv", aws([1, 2], 2))
    bills.save(f"2026-12-01T09:00:03.007Z-{SECOND_RUN}/cur-00001.csv", aws([1, 2, 3]))
    assert bills.total() == 4


@pytest.mark.parametrize(
    "names", [("bill.csv", "bill (1).csv"), ("bill-1.csv", "bill-2.csv"), ("a_v1.csv", "a_v2.csv")]
)
def test_two_downloads_are_no_parts(bills, names):
    bills.save(names[0], aws([1, 2, 3]))
    bills.save(names[1], aws([1, 2, 3, 4]))
    assert bills.total() == 4


@pytest.mark.parametrize("names", [("day-2026-11-{}0.jsonl",) * 2, ("latest.jsonl",) * 2])
def test_windows_of_googles_table_keep_the_earlier_days(bills, names):
    for number, days in enumerate(([1, 2, 3], [3, 4, 5], [5], [9]), 1):
        bills.save(names[0].format(number % 4), google(days, number))
        bills.load()
    assert bills.total() == 1 + 1 + 2 + 2 + 3 + 4


def test_a_month_that_drops_out_of_a_query_stays_whole(bills):
    """One part has not changed since the first run, and another is left over from it."""
    december = [google_line("Gemini 3 Flash Text Input Caching", 10, 100, "2026-12-01")]
    runs = [
        (google([1, 4]), google([2]), google([3], 9)),
        (google([1, 4]), google([2, 3], 2)),
        (december, [december[0] | {"cost": 200}]),
        (december * 2, [december[0] | {"cost": 200}]),
    ]
    for parts, total in zip(runs, (12, 6, 306, 406), strict=True):
        bills.save("part-00000000000{}.parquet", *parts)
        assert bills.total() == total


def test_exports_of_other_resources_and_months_add(bills):
    for name in ("east", "west"):
        bills.save(f"{name}/costs.csv", [azure_line("5.4 inp Gl 1M Tokens", 1, 2.5, resource=name)])
    bills.save("cur.csv", aws([1]))
    bills.load()
    bills.save("cur.csv", [aws_line(SONNET_INPUT, 1, 1, day="2026-12-01")])
    assert bills.total() == 7


def test_one_bill_in_two_formats_counts_once(bills):
    bills.save("cur.parquet", aws([2], principal="a") + aws([2], hour=11, principal="b"))
    line = focus_line("AWS", "Amazon Bedrock", SONNET_INPUT, 2000, "1K tokens", 2, SubAccountId=ACCOUNT)
    bills.save("focus.csv", [line])
    assert bills.total() == 2


def test_legacy_parts_in_zip_files(bills):
    for run, cost in ((FIRST_RUN, 1), (SECOND_RUN, 2)):
        bills.save(f"{run}/cur-{{}}.csv", aws([1, 3], cost), aws([2, 3], cost, hour=5))
        for path in (bills.folder / run).glob("*.csv"):
            with zipfile.ZipFile(f"{path}.zip", "w") as archive:
                archive.write(path, path.name)
            path.unlink()
        bills.load()
    assert bills.total() == 8


def test_a_backup_of_one_part_replaces_nothing(bills):
    bills.save("cur-0000{}.csv", aws([1, 4]), aws([2, 3]))
    (bills.folder / "backup").mkdir()
    shutil.copy(bills.folder / "cur-00001.csv", bills.folder / "backup")
    assert (bills.load(), bills.total()) == ([], 4)


def test_a_download_that_was_cut_off_replaces_nothing(bills):
    bills.save("1/cur.csv", aws([1, 2, 3]))
    bills.save("2/cur.csv", aws([3, 2, 1], 5))
    path = bills.folder / "2/cur.csv"
    path.write_bytes(path.read_bytes()[:-90])
    assert (bills.load(), bills.total()) == ([], 3)


def test_forgetting_an_export_brings_back_the_one_before(bills):
    bills.save("1/cur.csv", aws([1, 2]))
    bills.save("2/cur.csv", aws([1, 2], 5))
    assert bills.total() == 10
    forget(bills.workspace, [str(bills.folder / "2")])
    shutil.rmtree(bills.folder / "2")
    assert bills.total() == 2


def test_rewriting_a_bill_does_not_grow_the_warehouse(bills):
    for run in range(1, 5):
        shutil.rmtree(bills.folder, ignore_errors=True)
        bills.save(f"{run}/part_0_000{{}}.csv", aws([1], run), aws([2], run))
        assert bills.total() == 2 * run
    assert bills.value("select count(*) from raw.billed_costs") == 2


@pytest.mark.parametrize(
    ("address", "command"),
    [
        ("s3://bills/cur/data/", "aws s3 sync s3://bills/cur/data"),
        ("gs://bills/billing-0.parquet", "gcloud storage cp gs://bills/billing-0.parquet exports/"),
        (
            "https://acme.blob.core.windows.net/costs?sig=hunter2",
            "azcopy copy https://acme.blob.core.windows.net/costs ",
        ),
        ("postgresql://me:hunter2@db.example/litellm", "psql"),
        ("https://example.com/bill.csv", "curl .* https://example.com/bill.csv"),
    ],
)
def test_an_address_gets_the_command_that_fetches_it(bills, address, command):
    with pytest.raises(UserError, match=command) as given:
        load(bills.workspace, [type(bills.folder)(address)])
    bills.workspace.settings_file.write_text(f'[sources.bill]\npath = "{address}"')
    with pytest.raises(UserError, match=f"(?s)source bill.*{command}") as configured:
        load(bills.workspace)
    assert "hunter2" not in f"{given.value} {configured.value}"
