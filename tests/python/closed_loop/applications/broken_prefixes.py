"""Applications whose prompt's shape breaks the cache. Each mends its fault when `scene.fixed` is set."""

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
from closed_loop.traffic import SLOW, chats, fan_outs, one_shots


def clock_leads_system(scene):
    manual = scene.manual(5000)
    if not scene.fixed:
        manual.text = f"{scene.clock()}\n{manual.text}"
    return Prompt([manual], scene.chat(note=scene.fixed and scene.clock), marks_latest=True)


def trace_id_inside_system(scene):
    lines = [
        scene.shared("role", 300),
        *([] if scene.fixed else [scene.trace()]),
        scene.shared("rules", 3500),
    ]
    return Prompt([Text("\n".join(lines), True)], scene.chat(note=scene.fixed and scene.trace))


def part_number_leads_document(scene):
    number = f"This is part {scene.conversation % 8 + 1} of 8."
    document = scene.shared(f"document {scene.slot.batch}", 4000)
    parts = [Text(document, True), Text(number)] if scene.fixed else [Text(f"{number}\n{document}", True)]
    return Prompt([scene.manual(200, marked=False)], scene.ask_about(*parts))


def shuffled(scene, items):
    return list(items) if scene.fixed else scene.random("order", scene.turn).sample(list(items), len(items))


def tools_from_a_set(scene):
    return Prompt([scene.manual(2000)], scene.agent_loop(), shuffled(scene, scene.tools()), marks_latest=True)


def tools_from_a_set_for_one_question(scene):
    return Prompt([scene.manual(2500)], scene.chat(), shuffled(scene, scene.tools(8)))


def schema_from_a_map(scene):
    tools = scene.tools()
    tools[2]["schema"]["properties"] = dict(shuffled(scene, tools[2]["schema"]["properties"].items()))
    return Prompt([scene.manual()], scene.chat(), tools)


def arguments_from_a_map(scene):
    transcript = scene.agent_loop(results=600)
    for number, (call,) in enumerate(transcript[1:-1:2]):
        items = list(call.input.items())
        call.input = dict(
            items if scene.fixed else scene.random(scene.turn, number).sample(items, len(items))
        )
    return Prompt([scene.manual(800)], transcript, scene.tools(), marks_latest=True)


def tool_describes_live_state(scene):
    def state(turn):
        return scene.own(f"open work {turn}", 10) if turn % 2 == 0 else None

    tools = scene.tools()
    if not scene.fixed:
        tools[3]["description"] += " " + state(scene.turn // 2 * 2)
    return Prompt([scene.manual()], scene.chat(note=scene.fixed and state), tools, marks_latest=True)


def memory_in_system(scene):
    def memory(turn):
        return scene.own(f"memory {turn}", 12) if turn and turn % 3 == 0 else None

    learnt = [] if scene.fixed else filter(None, map(memory, range(scene.turn + 1)))
    system = [scene.manual(1500), Text("\n".join([scene.shared("memory", 60), *learnt]))]
    return Prompt(system, scene.chat(150, 400, note=scene.fixed and memory), marks_latest=True)


def system_edited_all_day(scene):
    notice = scene.shared(f"notice {0 if scene.fixed else scene.conversation // 4}", 20)
    lines = [scene.shared("role", 1500), notice, scene.shared("rules", 2500)]
    return Prompt([Text("\n".join(lines), True)], scene.chat())


def forces_a_tool_each_turn(scene):
    tools = scene.tools()
    forced = {"type": "tool", "name": scene.random("choice", scene.turn).choice(tools)["name"]}
    choice = {"tool_choice": {"type": "auto"} if scene.fixed else forced}
    return Prompt([scene.manual(1000)], scene.agent_loop(500), tools, choice, marks_latest=True)


def effort_rises_with_the_turns(scene):
    effort = "medium" if scene.fixed else ("low", "medium", "high", "xhigh")[scene.turn // 3]
    parameters = {"reasoning": {"effort": effort}}
    return Prompt([scene.manual(1000)], scene.agent_loop(600), scene.tools(), parameters, marks_latest=True)


def profile_before_manual(scene):
    system = [Text(scene.own("profile", 80)), scene.manual(4500)]
    return Prompt(system[::-1] if scene.fixed else system, scene.chat())


def question_before_document(scene):
    question, answer = scene.chat()
    document = Text(scene.shared(f"document {scene.slot.batch}", 6000), True)
    parts = [document, *question] if scene.fixed else [*question, document]
    return Prompt([scene.manual(200, marked=False)], [parts, answer])


def keeps_the_last_turns(scene):
    transcript = scene.chat(120, 350)
    return Prompt([scene.manual(1500)], transcript if scene.fixed else transcript[-12:], marks_latest=True)


def clears_old_results(scene):
    transcript = scene.agent_loop(results=500)
    for (result,) in [] if scene.fixed else transcript[2:-8:2]:
        result.text = "[cleared]"
    return Prompt([scene.manual(1000)], transcript, scene.tools(), marks_latest=True)


def reminder_only_on_latest(scene):
    def reminder(turn):
        return scene.shared("reminder", 12) if scene.fixed or turn == scene.turn else None

    return Prompt([scene.manual(1500)], scene.chat(120, 350, note=reminder), marks_latest=True)


def marks_only_the_question(scene):
    return Prompt([scene.manual(marked=scene.fixed)], scene.chat(), marks_latest=not scene.fixed)


def marks_only_the_system(scene):
    return Prompt([scene.manual(1200)], scene.agent_loop(600), scene.tools(), marks_latest=scene.fixed)


def marks_nothing(scene):
    return Prompt([scene.manual(marked=scene.fixed)], scene.chat())


def chat_marks_nothing(scene):
    return Prompt([scene.manual(1500, marked=scene.fixed)], scene.chat(120, 350), marks_latest=scene.fixed)


def adds_many_blocks(scene):
    transcript = scene.chat()
    for turn, parts in enumerate(transcript[::2]):
        parts[:0] = [Text(scene.own(f"passage {turn} {n}", 30)) for n in range(25)]
    if scene.fixed and scene.turn:
        transcript[-4][-1].marked = True
    return Prompt([scene.manual(1500)], transcript, marks_latest=True)


def previous_question(turn):
    return [f"messages[{2 * turn - 2}]"]


def either_end(turn):
    """Where the shared prefix ends, or where this call should have put its breakpoint."""
    return [*previous_question(turn), f"messages[{2 * turn}]"]


def any_tool_call(turn):
    """Which is the first to differ is left to chance."""
    return [f"messages[{n}]" for n in range(1, 2 * turn, 2)]


def just_cleared(turn):
    return [f"messages[{2 * turn - 8}]"]


def effort_parameter(turn):
    return ["reasoning", "reasoning.effort"]


def unstable(kind, *applications):
    return [Application(*each[:4], "stabilize_prefix", kind, each[4]) for each in applications]


def unmarked(kind, action, *applications):
    return [Application(*each[:4], action, kind, each[4]) for each in applications]


SLOW_CHATS = chats(10, 4, SLOW)
WARMED = fan_outs(first_goes_ahead=True)

APPLICATIONS = [
    *unstable(
        "volatile_value",
        ("clock_chat", CLAUDE, chats(), clock_leads_system, "system[0]"),
        ("clock_slow_chat", CLAUDE, SLOW_CHATS, clock_leads_system, "system[0]"),
        ("clock_gemini", GEMINI, chats(), clock_leads_system, "systemInstruction"),
        ("trace_one_shot", GPT_4_RESPONSES, one_shots(), trace_id_inside_system, "instructions"),
        ("number_fan_out", BEDROCK, WARMED, part_number_leads_document, "messages[0]"),
    ),
    *unstable(
        "tool_order",
        ("tool_set_agent", GPT_4_CHAT, chats(), tools_from_a_set, "tools"),
        ("tool_set_gemini", GEMINI, chats(4, 9), tools_from_a_set, "tools"),
        ("tool_set_fan_out", CLAUDE, fan_outs(8, 5), tools_from_a_set_for_one_question, "tools"),
    ),
    *unstable(
        "key_order",
        ("schema_one_shot", CLAUDE, one_shots(), schema_from_a_map, "tools[2]"),
        ("schema_slow", GPT_5_6_CHAT, one_shots(30, SLOW), schema_from_a_map, "tools[2]"),
        ("arguments_agent", CLAUDE, chats(4, 9), arguments_from_a_map, any_tool_call),
    ),
    *unstable("tool_changed", ("live_tool_chat", CLAUDE, chats(), tool_describes_live_state, "tools[3]")),
    *unstable(
        "text_changed",
        ("memory_chat", BEDROCK, chats(4, 10), memory_in_system, "system[2]"),  # after a cachePoint
        ("edited_one_shot", CLAUDE, one_shots(), system_edited_all_day, "system[0]"),
    ),
    *unstable(
        "parameter_changed",
        ("forced_tool_agent", CLAUDE, chats(4, 9), forces_a_tool_each_turn, "tool_choice"),
        ("effort_agent", GPT_5_6_RESPONSES, chats(4, 10), effort_rises_with_the_turns, effort_parameter),
    ),
    *unstable(
        "varying_before_stable",
        ("profile_one_shot", CLAUDE, one_shots(), profile_before_manual, "system[0]"),
        ("profile_slow", GPT_5_6_RESPONSES, one_shots(30, SLOW), profile_before_manual, "input[0]"),
        ("question_fan_out", GEMINI, WARMED, question_before_document, "contents[0]"),
    ),
    *unstable(
        "history_trimmed",
        ("window_chat", CLAUDE, chats(3, 13), keeps_the_last_turns, "messages[0]"),
        ("window_slow_chat", GPT_5_6_CHAT, chats(3, 13, SLOW), keeps_the_last_turns, "messages[1]"),
    ),
    *unstable(
        "history_edited",
        ("clearing_agent", BEDROCK, chats(3, 12), clears_old_results, just_cleared),
        ("reminder_chat", CLAUDE, chats(4, 9), reminder_only_on_latest, previous_question),
    ),
    *unmarked(
        "breakpoint_missing",
        "place_breakpoint",
        ("late_mark_one_shot", CLAUDE, one_shots(), marks_only_the_question, "system"),
        ("early_mark_agent", CLAUDE, chats(4, 9), marks_only_the_system, either_end),
    ),
    *unmarked(
        "breakpoint_missing",
        "enable_caching",
        ("no_mark_fan_out", BEDROCK, WARMED, marks_nothing, "system[0]"),
        ("no_mark_chat", CLAUDE, chats(4, 9), chat_marks_nothing, either_end),
    ),
    *unmarked(
        "look_back", "place_breakpoint", ("passages_chat", CLAUDE, chats(6, 6), adds_many_blocks, either_end)
    ),
]
