import pytest
from hypothesis import given
from hypothesis import strategies as st

from maxd_agents.timer.assistant import intent
from maxd_agents.timer.durations import parse_duration, spoken

LENGTHS = {
    5: ["five seconds", "5 secs", "5s", "Set a timer 4 5 seconds."],
    30: ["a thirty-second timer", "half a minute", ".5 minutes"],
    60: ["a minute", "a one minute timer", "Won minute."],
    90: ["1.5 minutes", "one point five minutes", "a minute and a half", "1½ minutes", "1 1/2 min", "a minute thirty"],
    91: ["one minute thirty-one, thanks", "a minute, um, and 31 seconds"],
    120: ["a couple of minutes", "a hundred and twenty seconds", "to minutes"],
    300: ["Set a second timer for five minutes", "a 5-minute timer", "five more minutes"],
    900: ["a quarter of an hour", "quarter hour"],
    1000: ["1,000 seconds"],
    1500: ["Twenty-five minutes.", "25min"],
    1800: ["half an hour", "a half hour", "one half hour", "a timer for one half hour"],
    2700: ["three quarters of an hour"],
    3723: ["1 hour, 2 minutes and 3 seconds"],
    5400: [
        "an hour and a half",
        "one and a half hours",
        "one hour thirty",
        "Hour and a half.",
        "1h30m",
        "a time or four an hour and a half",
    ],
    8100: ["two and a quarter hours", "two hours and a quarter"],
}


@pytest.mark.parametrize(("seconds", "text"), [(seconds, text) for seconds in LENGTHS for text in LENGTHS[seconds]])
def test_lengths(seconds, text):
    assert parse_duration(text) == seconds


@pytest.mark.parametrize(
    "text",
    [
        *["set a timer", "a timer for minutes", "five", "five minutes, no, ten minutes", "five or six minutes"],
        *["minus five minutes", "1:30 minutes", "a week and two days", "two thousand seconds", "a second timer"],
        *["an hour, no, thirty minutes", "an hour or thirty minutes", "ten minutes, wait a second"],
        *["a third of an hour", "a couple hundred seconds", "in an hour, to take a five minute break"],
    ],
)
def test_what_is_missing_or_ambiguous_is_not_guessed(text):
    assert parse_duration(text) is None


@given(st.integers(1, 7 * 86400))
def test_it_understands_what_it_says(seconds):
    assert parse_duration(spoken(seconds)) == seconds


@given(st.text() | st.lists(st.sampled_from(["a", "half", "1", ".", "hour", "and", "point", "s", "3/4"])).map(" ".join))
def test_any_text_is_a_length_or_none(text):
    length = parse_duration(text)
    assert length is None or length >= 0


INTENTS = {
    "set": [
        *["Set a timer.", "Ten minutes", "Remind me in an hour", "Set a timer for 5 minutes to turn off the oven"],
        *["Set a timer for 5 minutes to check the oven", "Remind me in ten minutes to change the laundry"],
        *["Timer for ten minutes to add the pasta", "Put ten minutes on the timer", "Set the timer"],
        *["Remind me in five minutes to take two pills", "How about a timer for five minutes?"],
    ],
    "cancel": [
        *["Cancel the timer", "Sir, stop my ten minute timer", "Turn the timer off", "Cancel all timers", "Timer off"],
        *["Get rid of the ten minute timer", "Could you please go ahead and cancel the ten minute timer"],
        *["Shut off the five minute timer", "Cancel the timer I set for ten minutes"],
        *["I said cancel the ten minute timer", "Turn off the alarm I set for ten minutes"],
    ],
    "report": [
        *["How long is left?", "How much time is left on my timer", "What timers do I have?", "Check the timer"],
        *["Show my timers", "Did I set a timer for ten minutes?"],
    ],
    None: [
        *["Order a pizza", "What time is it?", "Don't cancel the timer", "Add five minutes to the timer"],
        *["Set an alarm for seven", "How many minutes are in an hour?", "Cancel my order", "I ran for ten minutes"],
        *["Take five minutes off the timer", "Put five more minutes on the timer", "Don't set a timer for an hour"],
    ],
}


@pytest.mark.parametrize(("expected", "text"), [(name, text) for name in INTENTS for text in INTENTS[name]])
def test_intents(expected, text):
    assert intent(text) == expected
