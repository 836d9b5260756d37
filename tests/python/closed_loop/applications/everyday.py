"""Applications as engineers write them, made after the rules and without reading them.

Each mends its fault when `scene.fixed` is set.
"""

import json
from datetime import UTC, datetime

from closed_loop.apis import (
    BEDROCK,
    CLAUDE,
    GEMINI,
    GPT_4_CHAT,
    GPT_4_RESPONSES,
    GPT_5_6_CHAT,
    GPT_5_6_RESPONSES,
)
from closed_loop.application import Application
from closed_loop.prompt import Prompt, Text
from closed_loop.prose import CANARY
from closed_loop.traffic import SLOW, START, Slot, chats, fan_outs, one_shots

FIRST_NAMES = ("Ada", "Bola", "Chen", "Dmitri", "Esther", "Farid", "Grace", "Hiro", "Ines", "Jonas")
LAST_NAMES = ("Okafor", "Lindqvist", "Marsh", "Novak", "Patel", "Quinn", "Rossi", "Silva", "Tanaka")
TOWNS = ("Leeds", "Porto", "Graz", "Lyon", "Turin", "Ghent", "Malmo")


def busy_chats(count, turns):
    """A new conversation every few seconds, so that most are live at once."""

    def slots(random):
        for number in range(count):
            starts = [round(START + 5 * number + random.uniform(0, 2), 3)]
            for _ in range(random.randint(*turns)):
                yield Slot(number, tuple(starts))
                starts.append(round(starts[-1] + random.uniform(15, 90), 3))

    return slots


def now(scene, turn=-1):
    return datetime.fromtimestamp(scene.slot.starts[turn], UTC)


def one_line(text):
    return text.replace("\n", " ")


def repeated_sentence(times):
    return f"You are {CANARY}'s assistant, and you answer with care and in few words. " * times


def who_is_asking(scene):
    first, last, town = (scene.random(names).choice(names) for names in (FIRST_NAMES, LAST_NAMES, TOWNS))
    return f"You are helping {first} {last}, who works in {town}."


def answered_ok(transcript):
    return [[Text("OK")] if number % 2 else parts for number, parts in enumerate(transcript)]


def in_any_order(scene, items, *name):
    items = list(items)
    return items if scene.fixed else scene.random("order", *name).sample(items, len(items))


def time_ends_system(scene):
    def time(turn=-1):
        return f"Current time: {now(scene, turn):%A, %B %d, %Y at %I:%M:%S %p}"

    system = repeated_sentence(250) + ("" if scene.fixed else time())
    return Prompt([Text(system, True)], scene.chat(note=scene.fixed and time), marks_latest=True)


def epoch_inside_one_line(scene):
    def stamp(turn=-1):
        return f"(request received at {round(scene.slot.starts[turn] * 1000)})"

    middle = [] if scene.fixed else [stamp()]
    system = " ".join([scene.shared("role", 1800), *middle, scene.shared("rules", 2200)])
    return Prompt([Text(one_line(system))], scene.chat(40, 40, note=scene.fixed and stamp))


def date_in_tool_description(scene):
    def today(turn=-1):
        return f"Resolve relative dates against {now(scene, turn):%Y-%m-%d %H:%M}."

    tools = scene.tools(4)
    if not scene.fixed:
        tools[1]["description"] += f" {today()}"
    return Prompt([scene.manual(2500)], scene.chat(note=scene.fixed and today), tools, marks_latest=True)


def session_id_in_system(scene):
    def session(turn=0):
        return None if turn else f"Session: sess_{scene.random('session').getrandbits(96):024x}"

    lines = [scene.shared("role", 60), *([] if scene.fixed else [session()]), scene.shared("rules", 3000)]
    transcript = scene.chat(30, 60, note=scene.fixed and session)
    return Prompt([Text("\n".join(lines), True)], transcript, marks_latest=True)


def clock_with_only_the_top_level_marker(scene):
    middle = [] if scene.fixed else [scene.clock()]
    system = "\n\n".join([scene.shared("role", 1200), *middle, scene.shared("rules", 1200)])
    return Prompt([Text(system)], scene.chat(note=scene.fixed and scene.clock), marks_latest=True)


def clock_in_second_block_for_an_hour(scene):
    context = "\n".join([*([] if scene.fixed else [scene.clock()]), scene.shared("catalogue", 2000)])
    transcript = scene.chat(note=scene.fixed and scene.clock)
    return Prompt([scene.manual(1500), Text(context, True)], transcript, marks_latest=True, long_ttl=True)


def one_of_three_prompts_has_a_clock(scene):
    feature = scene.random("feature").choice(["classify", "summarise", "draft"])
    system, has_clock = scene.shared(feature, 2500), feature == "draft"
    if has_clock and not scene.fixed:
        system = f"{scene.clock()} {system}"
    return Prompt([Text(system, True)], scene.chat(60, 40, note=has_clock and scene.fixed and scene.clock))


def schema_keys_in_any_order(scene):
    tools = scene.tools()
    for field, schema in tools[4]["schema"]["properties"].items():
        tools[4]["schema"]["properties"][field] = dict(in_any_order(scene, schema.items(), field, scene.turn))
    return Prompt([scene.manual(2500)], scene.chat(), tools)


def settings_pasted_as_json(scene):
    names = ("tone", "refunds", "escalation", "languages", "hours", "signature", "limits")
    settings = {name: scene.shared(name, 10) for name in in_any_order(scene, names)}
    lines = [scene.shared("role", 200), "Settings:", json.dumps(settings), scene.shared("rules", 3000)]
    return Prompt([Text("\n".join(lines), True)], scene.chat())


def servers_connect_in_any_order(scene):
    tools = scene.tools(10)
    servers = [tools[first : first + 2] for first in range(0, 10, 2)]
    tools = [tool for server in in_any_order(scene, servers) for tool in server]
    return Prompt([scene.manual(2000)], scene.chat(), tools, marks_latest=True)


def tool_unlocked_halfway(scene):
    tools = scene.tools(7) if scene.fixed or scene.turn >= 3 else scene.tools(7)[:-1]
    return Prompt([scene.manual(1000)], scene.chat(900, 40), tools, marks_latest=True)


def stage_named_in_system(scene):
    def stage(turn):
        goal = ("greet the caller", "find the fault", "offer a remedy", "close the ticket")[turn // 2]
        return f"Your goal now is to {goal}."

    middle = [] if scene.fixed else [stage(scene.turn)]
    system = "\n".join([scene.shared("role", 800), *middle, scene.shared("rules", 800)])
    return Prompt([Text(system, True)], scene.chat(500, 60, note=scene.fixed and stage), marks_latest=True)


def thinks_only_on_hard_turns(scene):
    thinks = scene.fixed or scene.turn % 4 == 3
    parameters = {"thinking": {"type": "adaptive"}} if thinks else {}
    return Prompt([scene.manual(1500)], scene.chat(500, 60), parameters=parameters, marks_latest=True)


def cache_key_for_each_request(scene):
    key = "support" if scene.fixed else f"{scene.random('key').getrandbits(64):016x}"
    return Prompt([scene.manual()], scene.chat(), parameters={"prompt_cache_key": key})


def user_line_before_document(scene):
    user, document = who_is_asking(scene), scene.shared("handbook", 4000)
    parts = [Text(document, True), Text(user)] if scene.fixed else [Text(f"{user}\n\n{document}", True)]
    return Prompt([], answered_ok(scene.ask_about(*parts)))


def user_opens_one_line(scene):
    pieces = [who_is_asking(scene), one_line(scene.shared("rules", 5000))]
    return Prompt([Text(" ".join(pieces[::-1] if scene.fixed else pieces))], scene.chat(40, 40))


def trims_every_third_turn(scene):
    dropped = 0 if scene.fixed else max(0, scene.turn // 3 - 1) * 3
    transcript = answered_ok(scene.chat(400))
    return Prompt([scene.manual(1200)], transcript[2 * dropped :], marks_latest=True)


def keeps_the_task_and_the_last_steps(scene):
    task, *steps = scene.agent_loop(results=450)
    steps = steps if scene.fixed else steps[-9:]
    return Prompt([scene.manual(1000)], [task, *steps], scene.tools(), marks_latest=True)


def summary_replaces_old_turns(scene):
    transcript = scene.chat(400, 40)
    summarised = 0 if scene.fixed else max(0, scene.turn // 2 - 2) * 2
    if summarised:
        summary = Text(f"Summary of the conversation so far:\n{scene.own(f'summary {summarised}', 120)}")
        transcript = [[summary], [Text("OK")], *transcript[2 * summarised :]]
    return Prompt([scene.manual(1200)], transcript, marks_latest=True)


def document_with_only_the_top_level_marker(scene):
    document = Text(scene.shared(f"contract {scene.slot.batch}", 4000), scene.fixed)
    return Prompt([scene.manual(100, False)], scene.ask_about(document), marks_latest=not scene.fixed)


def examples(scene, marked):
    turns = [[Text(scene.shared(f"example {n}", 20 if n % 2 else 350))] for n in range(12)]
    turns[-1][-1].marked = marked
    return turns


def examples_with_no_marker(scene):
    return Prompt([scene.manual(150, False)], examples(scene, scene.fixed) + scene.chat(80, 20))


def many_parallel_tools_on_bedrock(scene):
    transcript = scene.agent_loop(results=120, calls_a_turn=13)
    if scene.fixed and scene.turn:
        transcript[-4][-1].marked = True
    return Prompt([scene.manual(1200)], transcript, scene.tools(), marks_latest=True)


def few_shot(scene):
    return Prompt([scene.manual(150, False)], examples(scene, True) + scene.chat(80, 20))


def one_question(scene):
    return Prompt([Text(repeated_sentence(300), True)], answered_ok(scene.chat()))


def opens_with_a_document(scene):
    transcript = scene.chat()
    transcript[0].insert(0, Text(scene.own("upload", 5000)))
    return Prompt([scene.manual(100, False)], transcript, marks_latest=True)


def opens_with_a_document_for_an_hour(scene):
    prompt = opens_with_a_document(scene)
    prompt.long_ttl = True
    return prompt


def grades_one_essay_many_ways(scene):
    essay = Text(scene.shared(f"essay {scene.slot.batch}", 3000), True)
    return Prompt([scene.manual(150, False)], answered_ok(scene.ask_about(essay)))


def caches_what_is_never_sent_again(scene):
    transcript = answered_ok(scene.ask_about(Text(scene.own("report", 3000))))
    return Prompt([scene.manual(60, False)], transcript, marks_latest=True)


def retrieves_from_a_small_corpus(scene):
    found = scene.random("search").sample(range(14), 4)
    passages = "\n\n".join(scene.shared(f"passage {n}", 300) for n in found)
    return Prompt([scene.manual(1500)], scene.ask_about(Text(passages)))


def reads_a_table_of_figures(scene):
    random = scene.random("figures")
    rows = [
        f"{town}, week {week}: {random.randint(10, 9999)} orders, revenue {random.uniform(100, 90000):.2f}"
        for town in TOWNS
        for week in range(1, 16)
    ]
    table = Text("\n".join([*rows, "Name anything unusual in these figures."]))
    return Prompt([scene.manual(1500)], [[table], [Text(scene.own("answer", 60))]])


def prompt_for_each_tenant(scene):
    tenant = scene.random("tenant").choice(TOWNS[:3])
    lines = [f"You work for the {tenant} branch.", scene.shared(tenant, 300), scene.shared("rules", 2000)]
    return Prompt([Text("\n".join(lines), True)], scene.chat())


def regenerates_some_answers(scene):
    """Every third call asks the last question again, and the new answer replaces the old."""
    transcript = []
    for turn in range(scene.turn + 1):
        question = transcript[-2] if turn % 3 == 2 else [Text(scene.own(f"question {turn}", 100))]
        kept = transcript[:-2] if turn % 3 == 2 else transcript
        transcript = [*kept, question, [Text(scene.own(f"answer {turn}", 300))]]
    return Prompt([scene.manual(1500)], transcript, marks_latest=True)


def two_wordings_on_trial(scene):
    tone = scene.random("arm").choice(["Be brief and formal.", "Be warm, and use the customer's name."])
    lines = [scene.shared("role", 400), tone, scene.shared("rules", 2500)]
    return Prompt([Text("\n".join(lines), True)], scene.chat())


def everyone_says_hello(scene):
    transcript = answered_ok(scene.chat(150))
    transcript[0] = [Text("Hello")]
    return Prompt([scene.manual(2000)], transcript, marks_latest=True)


def at(*paths):
    return lambda turn: paths


def either_end(turn):
    return [f"messages[{2 * turn - 2}]", f"messages[{2 * turn}]"]


def unstable(name, api, traffic, build, kind, place):
    return Application(name, api, traffic, build, "stabilize_prefix", kind, place)


BUSY = one_shots(48, (4, 25))
HOURLY = one_shots(16, (35 * 60, 70 * 60))
VOLATILE, VARYING = "volatile_value", "varying_before_stable"

APPLICATIONS = [
    unstable("time_last_chat", CLAUDE, chats(8, 3), time_ends_system, VOLATILE, "system[0]"),
    unstable("epoch_one_line", GPT_4_CHAT, one_shots(30), epoch_inside_one_line, VOLATILE, "messages[0]"),
    unstable("dated_tool", BEDROCK, chats(6, 5), date_in_tool_description, VOLATILE, "toolConfig.tools[1]"),
    unstable("session_busy", CLAUDE, busy_chats(20, (1, 4)), session_id_in_system, VOLATILE, "system[0]"),
    unstable(
        "clock_top_level", CLAUDE, chats(6, 5), clock_with_only_the_top_level_marker, VOLATILE, "system"
    ),
    unstable(
        "clock_hour", CLAUDE, chats(6, 5, SLOW), clock_in_second_block_for_an_hour, VOLATILE, "system[1]"
    ),
    unstable("three_prompts", CLAUDE, BUSY, one_of_three_prompts_has_a_clock, VOLATILE, "system[0]"),
    unstable("nested_keys", GPT_4_RESPONSES, chats(6, 5), schema_keys_in_any_order, "key_order", "tools[4]"),
    unstable("pasted_json", CLAUDE, one_shots(30), settings_pasted_as_json, "key_order", "system[0]"),
    unstable("server_order", GPT_5_6_CHAT, chats(14, 2), servers_connect_in_any_order, "tool_order", "tools"),
    unstable(
        "late_tool", CLAUDE, chats(6, 5), tool_unlocked_halfway, "tool_changed", at("tools", "tools[6]")
    ),
    unstable("stage_chat", GPT_5_6_RESPONSES, chats(5, 7), stage_named_in_system, "text_changed", "input[0]"),
    unstable(
        "thinking_chat", CLAUDE, chats(4, 9), thinks_only_on_hard_turns, "parameter_changed", "thinking"
    ),
    unstable(
        "cache_key",
        GPT_5_6_CHAT,
        one_shots(30),
        cache_key_for_each_request,
        "parameter_changed",
        "prompt_cache_key",
    ),
    unstable("user_line", CLAUDE, one_shots(30), user_line_before_document, VARYING, "messages[0]"),
    unstable("user_gemini", GEMINI, one_shots(30), user_opens_one_line, VARYING, "systemInstruction"),
    unstable("stepped_trim", CLAUDE, chats(3, 13), trims_every_third_turn, "history_trimmed", "messages[0]"),
    unstable(
        "kept_task",
        BEDROCK,
        chats(3, 11),
        keeps_the_task_and_the_last_steps,
        "history_trimmed",
        "messages[1]",
    ),
    unstable(
        "summary_chat",
        GPT_5_6_CHAT,
        chats(3, 13),
        summary_replaces_old_turns,
        "history_edited",
        "messages[1]",
    ),
    Application(
        "top_level_fan_out",
        CLAUDE,
        fan_outs(5, 6, first_goes_ahead=True),
        document_with_only_the_top_level_marker,
        "place_breakpoint",
        "breakpoint_missing",
        "messages[0]",
    ),
    Application(
        "unmarked_examples",
        CLAUDE,
        one_shots(30),
        examples_with_no_marker,
        "enable_caching",
        "breakpoint_missing",
        "messages[11]",
    ),
    Application(
        "parallel_bedrock",
        BEDROCK,
        chats(4, 6),
        many_parallel_tools_on_bedrock,
        "place_breakpoint",
        "look_back",
        either_end,
    ),
    Application("hourly_job", GPT_5_6_RESPONSES, HOURLY, one_question, "use_long_ttl"),
    Application("hour_unneeded", BEDROCK, chats(8, 3), opens_with_a_document_for_an_hour, "use_short_ttl"),
    Application("cold_graders", BEDROCK, fan_outs(3, 12), grades_one_essay_many_ways, "warm_before_fan_out"),
    Application("never_read", CLAUDE, one_shots(30), caches_what_is_never_sent_again, "disable_caching"),
    Application("healthy_small_corpus", CLAUDE, BUSY, retrieves_from_a_small_corpus),
    Application("healthy_small_corpus_automatic", GPT_4_CHAT, BUSY, retrieves_from_a_small_corpus),
    Application("healthy_figures", GPT_4_RESPONSES, one_shots(30), reads_a_table_of_figures),
    Application("healthy_few_shot", BEDROCK, one_shots(30), few_shot),
    Application("healthy_tenants", CLAUDE, BUSY, prompt_for_each_tenant, deploys=2),
    Application("healthy_regenerate", CLAUDE, chats(4, 9), regenerates_some_answers),
    Application("healthy_upload", CLAUDE, chats(7, 4), opens_with_a_document),
    Application("healthy_upload_hour", CLAUDE, chats(5, 6, SLOW), opens_with_a_document_for_an_hour),
    Application("healthy_trial", GPT_5_6_CHAT, one_shots(), two_wordings_on_trial, deploys=1),
    Application("healthy_hello", CLAUDE, busy_chats(16, (2, 5)), everyone_says_hello),
]
