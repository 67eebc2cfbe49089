"""The microphone gate keeps a wake word that is still going on from the agent that it woke."""

from maxd.audio.gate import MicrophoneGate, Tap
from maxd.audio.messages import Captured


def test_only_the_woken_dialog_waits_for_the_end_of_the_word():
    gate, dialog = MicrophoneGate(), object()
    woken, standing = gate.taps = [Tap("a", dialog), Tap("b", None, since=0)]
    gate.begin_with(dialog, b"")
    gate.feed(Captured(1, b"word", after_word=b""))
    assert woken.backlog == b""
    gate.feed(Captured(2, b"..st", after_word=b"st"))
    gate.feed(Captured(3, b"op"))
    assert (woken.backlog, standing.backlog) == (b"stop", b"word..stop")


def test_a_later_word_that_opens_no_dialog_leaves_the_stream_whole():
    gate, dialog = MicrophoneGate(), object()
    [woken] = gate.taps = [Tap("a", dialog)]
    gate.begin_with(dialog, b"")
    for time, (audio, after_word) in enumerate([(b"..it", b"it"), (b"is", b""), (b"whole!", b"e!")]):
        gate.feed(Captured(time, audio, after_word))
    assert woken.backlog == b"itiswhole!"
