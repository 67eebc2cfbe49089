# With more than one USB sound card, set audio.input and audio.output to the card's id, from /proc/asound/cards.
description: A USB speakerphone that cancels its own echo
audio:
  input: USB
  output: USB
  echo_cancelling: false
panel:
  # Its mute key is left to it. Were maxd to toggle as well, the two could fall out of step, with one always muted.
  keys:
    - {key: KEY_VOLUMEUP, press: volume_up}
    - {key: KEY_VOLUMEDOWN, press: volume_down}
