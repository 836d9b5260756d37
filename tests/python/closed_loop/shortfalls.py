"""The cases that miss their target, and why. Each must fail, so that this list stays true."""

RIGHT_FIX = "test_without_bodies_the_top_advice_is_the_right_kind_of_fix"
PROMISE = "test_with_bodies_the_top_advice_is_right_and_keeps_its_promise"
KIND = "test_bodies_give_the_kind_and_place_of_the_break"
NO_BREAK = "test_a_stable_prefix_has_no_break"
COUNTS, BODIES = ("counts", "counts_ids"), ("bodies", "bodies_ids")

_CASES = [
    (
        RIGHT_FIX,
        "number_fan_out tool_set_fan_out",
        COUNTS,
        "the counts are those of a fan-out with no warming",
    ),
    (RIGHT_FIX, "edited_one_shot", COUNTS, "the counts are those of a new document now and then"),
    (RIGHT_FIX, "epoch_one_line", COUNTS, "the counts are those of healthy retrieval"),
    (
        RIGHT_FIX,
        "tool_set_gemini early_mark_agent dated_tool nested_keys",
        ["counts"],
        "without ids, the counts are those of healthy retrieval",
    ),
    (RIGHT_FIX, "hour_unneeded never_read", COUNTS, "unrelated prompts look like one that changes"),
    (PROMISE, "stepped_trim summary_chat", ["bodies"], "without ids, the longer prompts have only a bound"),
    (PROMISE, "hourly_job", ["bodies"], "pings are advised, and save a little more than the long lifetime"),
    (KIND, "summary_chat", BODIES, "turns that a summary replaces are named as trimmed"),
    (NO_BREAK, "healthy_small_corpus", BODIES, "a passage that comes first twice is a shared prefix"),
]
SHORTFALLS = {
    f"{test}[{application}-{logging}]": reason
    for test, applications, loggings, reason in _CASES
    for application in applications.split()
    for logging in loggings
}
