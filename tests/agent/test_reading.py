import pytest

from worldgen.agent.reading import proposals_in, read_reply
from worldgen.envs.alfworld.adapter import AlfworldAdapter

GO = "go to desk 1"
INVENTED = "On the desk 1, you see a mug 1."


class AnyLine:
    """As the adapter of a generated game, which cannot tell a command from prose."""

    def commands_in(self, text):
        return [line.strip() for line in text.splitlines() if line.strip()]


@pytest.mark.parametrize(
    ("said", "rest"),
    [
        (GO, ""),
        (GO, f"\n{INVENTED}\ntake mug 1 from desk 1"),
        (GO, "\ntake mug 1 from desk 1"),
        ("Go to desk 1.", f"\n{INVENTED}\nTake mug 1 from desk 1."),
        (f"> {GO}", f"\n{INVENTED}\n> take mug 1 from desk 1"),
        (f"Action: {GO}", f"\nObservation: {INVENTED}\nAction: take mug 1 from desk 1"),
        (f"Thought 1: not go to bed 1.\nAction 1: {GO}", "\nObservation 1: x\nAction 2: look"),
        (f"Thought: I could go to bed 1, or not. Action: {GO}", ""),
        (f"**Action:** `{GO}`", ""),
        (f"Action:\n{GO}", ""),
        (f"Action:\n```text\n{GO}", "\n```"),
        (f"I will not go to bed 1.\n<action>{GO}</action>", " and then <action>look</action>"),
        (f"<action>\n{GO}\n</action>", ""),
        (f'{{"thought": "go to bed 1?", "action": "{GO}"}}', ""),
        (f'```json\n{{"command": "{GO}"}}\n```', "\nDone."),
        (f'{{"action": "{GO}", "reason": "better than go to bed 1"}}', ""),
        (f"> think: first I go to bed 1\nOK.\n> {GO}", f"\n{INVENTED}"),
        (f"think: go to bed 1\n{GO}", ""),
        (f"I could examine bed 1, but no.\n{GO}", ""),
        (f"So far:\n- go to bed 1\n- look\nNow:\n{GO}", ""),
        (f"The mug may be far, so I will now {GO} and see.", ""),
        (f"> Your task is to: find a mug\n{GO}", ""),
    ],
)
def test_the_first_action_counts_and_what_follows_it_is_dropped(said, rest):
    reading = read_reply(said + rest, AlfworldAdapter())
    assert (reading.command, reading.said, reading.is_known) == (GO, said, True)


@pytest.mark.parametrize(
    "reply",
    ["I think north is best.\ngo north", "go north\nYou see a door.\nopen door", "Action: go north\nOK"],
)
def test_prose_is_not_taken_where_any_line_could_be_a_command(reply):
    assert read_reply(reply, AnyLine()).command == "go north"


@pytest.mark.parametrize(
    "reply", [f"think: I should {GO}", f"> think: {GO}", f"Action: think: {GO}", "Thought: hm"]
)
def test_a_thought_is_no_command(reply):
    reading = read_reply(reply, AlfworldAdapter())
    assert (reading.command, reading.is_thought) == ("", True)


@pytest.mark.parametrize(("reply", "sent"), [("Sing.", "Sing."), ("Action: dance\nlook", "dance"), ("", "")])
def test_what_is_no_command_is_sent_as_it_is(reply, sent):
    reading = read_reply(reply, AlfworldAdapter())
    assert (reading.command, reading.is_known) == (sent, False)


@pytest.mark.parametrize(
    ("reply", "command"),
    [
        ("go to drawer 1", ""),  # it may have been drawer 12
        ("Action: go to drawer 1", ""),
        (f"Perhaps I should {GO}, or\nmaybe", ""),
        (f"{GO}\nOn the de", GO),
        (f"<action>{GO}</action>", GO),
    ],
)
def test_a_reply_that_was_cut_off_gives_only_a_whole_command(reply, command):
    assert read_reply(reply, AlfworldAdapter(), cut_off=True).command == command


def test_proposals_are_the_items_of_a_list():
    reply = (
        f"think: go to bed 1\n1. {GO}\n2. `open safe 1`\n3. {GO}\nNot go to sofa 1, which is far from here."
    )
    assert proposals_in(reply, AlfworldAdapter()) == [GO, "open safe 1"]
