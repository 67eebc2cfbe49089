"""Content that asks to replace what the policy would stack."""

import pytest

from maxd.errors import InvalidArgument
from maxd.focus.terms import ActivityType, Mixability
from tests.focus.rig import activity, ends, machine


def test_it_ends_the_whole_stack_but_only_once_it_is_heard():
    m = machine(activities={"content": {"scheduling": "stack"}})
    radio, music = activity(m, "a", "content"), activity(m, "plain", "content")
    note = m.request_activity("other", ActivityType.CONTENT, Mixability.RESTRICTED, replace=True)
    assert ends(m) == []
    m.set_audio(owned=True, sounding=[note])
    assert ends(m) == [(music, "replaced", ""), (radio, "replaced", "")]


@pytest.mark.parametrize("type", ["communication", "alerts", "notifications"])
def test_no_other_type_may(type):
    with pytest.raises(InvalidArgument, match="only content"):
        machine().request_activity("other", ActivityType(type), Mixability.RESTRICTED, replace=True)
