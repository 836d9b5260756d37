"""Applications with no break: healthy ones that look like faults, and those whose timing costs money."""

from closed_loop.apis import BEDROCK, CLAUDE, GEMINI, GPT_4_CHAT, GPT_4_RESPONSES, GPT_5_6_RESPONSES
from closed_loop.application import Application
from closed_loop.prompt import Prompt, Text
from closed_loop.traffic import SLOW, chats, fan_outs, one_shots


def new_question(scene):
    return Prompt([scene.manual(5000)], scene.chat())


def retrieves_documents(scene):
    return Prompt([scene.manual(2000)], scene.ask_about(*(Text(scene.own(n, 700)) for n in range(4))))


def plain_chat(scene):
    return Prompt([scene.manual()], scene.chat(120, 350), marks_latest=True)


def clock_in_last_message(scene):
    return Prompt([scene.manual()], scene.chat(note=scene.clock), marks_latest=True)


def unrelated_prompts(scene):
    words = scene.random("size").choice([200, 600, 1500, 3000, 6000])
    return Prompt([], scene.ask_about(Text(scene.own("document", words))))


def profile_after_breakpoint(scene):
    return Prompt([scene.manual(), Text(f"{scene.clock()}\n{scene.own('profile', 200)}")], scene.chat())


def deployed_once(scene):
    release = scene.shared(f"release {scene.conversation >= 20}", 40)
    return Prompt([Text(f"{release}\n{scene.shared('rules', 4000)}", True)], scene.chat())


def many_parallel_tools(scene):
    """Over 20 blocks a turn, but a run of tool calls or results is one position."""
    transcript = scene.agent_loop(results=40, calls_a_turn=12)
    return Prompt([scene.manual(1500)], transcript, scene.tools(), marks_latest=True)


def one_document_a_batch(scene):
    document = Text(scene.shared(f"document {scene.slot.batch}", 5000), True)
    return Prompt([scene.manual(200, marked=False)], scene.ask_about(document))


def needless_long_ttl(scene):
    return Prompt([scene.manual(1000)], scene.agent_loop(), scene.tools(), marks_latest=True, long_ttl=True)


APPLICATIONS = [
    Application("healthy_question", GEMINI, one_shots(), new_question),
    Application("healthy_rag", CLAUDE, one_shots(), retrieves_documents),
    Application("healthy_rag_automatic", GPT_4_RESPONSES, one_shots(), retrieves_documents),
    Application("healthy_clock_last", GPT_5_6_RESPONSES, chats(), clock_in_last_message),
    Application("healthy_unrelated", GPT_4_CHAT, one_shots(), unrelated_prompts),
    Application("healthy_profile", BEDROCK, one_shots(), profile_after_breakpoint),
    Application("healthy_deploy", CLAUDE, one_shots(), deployed_once, deploys=1),
    Application("healthy_parallel_tools", CLAUDE, chats(6, 6), many_parallel_tools),
    Application("healthy_fan_out", CLAUDE, fan_outs(first_goes_ahead=True), one_document_a_batch),
    Application("slow_one_shot", CLAUDE, one_shots(30, SLOW), new_question, "use_long_ttl"),
    Application("slow_chat", BEDROCK, chats(4, 9, SLOW), plain_chat, "use_long_ttl"),
    Application("cold_fan_out", CLAUDE, fan_outs(), one_document_a_batch, "warm_before_fan_out"),
    Application("long_ttl_agent", CLAUDE, chats(), needless_long_ttl, "use_short_ttl"),
]
