# Needs the seeed-voicecard driver, and dtparam=spi=on for the lights.
# It has no speaker and no button. Its driver's set-up plays through the Pi's card; set audio.output for another.
description: ReSpeaker 4-Mic Array (AC108)
audio:
  input: seeed4micvoicec
  input_channels: 4
panel:
  apa102: {count: 12, device: /dev/spidev0.1, power_pin: 5}
