# Needs dtoverlay=respeaker-2mic-v2_0, and dtparam=spi=on for the lights. The count of lights is taken from v1.
description: ReSpeaker 2-Mics Pi HAT v2 (TLV320AIC3104)
audio:
  input: seeed2micvoicec
  output: seeed2micvoicec
  input_channels: 2
panel:
  apa102: {count: 3, device: /dev/spidev0.0}   # no power pin: GPIO12 is the Grove port
  buttons:
    - {pin: 17, press: stop_or_talk, hold: mute}
