# Needs the seeed-voicecard driver, and dtparam=spi=on for the lights.
description: ReSpeaker 2-Mics Pi HAT v1 (WM8960)
audio:
  input: seeed2micvoicec
  output: seeed2micvoicec
  input_channels: 2
panel:
  apa102: {count: 3, device: /dev/spidev0.0}   # no power pin: GPIO12 is the Grove port
  buttons:
    - {pin: 17, press: stop_or_talk, hold: mute}
