# yaml-language-server: $schema=policy.schema.json
# maxd's policy, with every key but command_words at its default. Durations are seconds.
# After a change: maxd check FILE, then maxd reload.

# What the household speaks, as a tag such as en, de or pt-BR. docs/language.md says what each language can do.
language: en

# The hardware. Its profile supplies the sound card, lights and buttons; what is set below wins over it.
# aiy-voice-hat, respeaker-2mic-v1, respeaker-2mic-v2, respeaker-4mic, respeaker-lite, respeaker-usb-array,
# usb-speakerphone, or the path of a profile of your own. The first one also needs: systemctl start maxd-panel
board: none

# May one agent interrupt another's dialog: allow or deny. With normal: deny, the user cannot wake
# a second agent during an answer either.
barge_in:
  normal: allow
  high: allow

# By rank. scheduling: replace ends the earlier activity of the type; stack pauses it until the newer one ends.
# limit ends an activity after that long unpaused. min_volume is the least that it plays at, from 0 to 1.
activities:
  communication: {scheduling: replace, limit: none, min_volume: 0}
  alerts: {scheduling: stack, limit: 900, min_volume: 0.3}
  notifications: {scheduling: replace, limit: 120, min_volume: 0}
  content: {scheduling: replace, limit: none, min_volume: 0}

# An agent's entry can override all but recovery. The user hears a sound when a dialog of theirs runs out.
deadlines:
  started: 2       # granted, but neither listening, thinking nor speaking
  launch: 15       # the same, for an agent that has to be started first
  listening: 15    # also how long after a wake or an answer an agent may begin to listen
  thinking: 30
  # speaking: 10   # while nothing is heard; with audio.enabled false there is none unless it is set here
  dialog: 300      # all of one dialog, less the time in which its speech is heard
  suspended: 60    # an interrupted conversation comes back only within this time
  stop: 1          # a claim still live this long after its stop control ran is ended
  setup: 900
  recovery: 1      # after a start, activities pause this long or until every agent is ready

audio:
  enabled: true           # false: focus only, for devices whose agents own their audio
  # The board supplies these seven. Set one only to overrule it, or if there is no board.
  # input: default        # a card's id, any ALSA name, or part of a card's name
  # output: default
  # input_channel: 0      # the one channel that is heard; channels are never mixed
  # input_channels:       # how many to open; empty takes all that a card has
  # input_gain_db: 0
  # echo_cancelling: true # false for a board that cancels echo in hardware
  # mixer: {MyCard: {Speaker: -6 dB, Mic Capture: 80%}}   # levels as alsamixer names them; or auto, or keep
  duck_db: -20
  chime: true             # a sound when the user wakes an agent
  # The share of the volume, from 0 to 1, at which each kind of sound plays. Alerts never go below their min_volume.
  levels: {speech: 1, music: 1, alerts: 1}
  sounds:                 # files in place of the built-in sounds, by their path from this file's folder
    chime: none           # at most 2 s
    alert: none           # what timers and alarms repeat; at most 60 s

# Lights and buttons, for maxd panel. The board supplies its own, and none turns one of them off. Pins are GPIO numbers.
panel:
#  brightness: 0.3
#  agent: kitchen          # whom a button talks to; default: the first agent that is there
#  hold_time: 1
#  gpio_chip: /dev/gpiochip0   # default: the chip of the Pi's header
#  apa102: {count: 3, device: /dev/spidev0.0, speed_hz: 8000000, power_pin: none}
#  led: {pin: 25, active_low: false}
#  usb_ring: false         # the ring of the ReSpeaker USB Mic Array v2
#  buttons:                # stop_or_talk, talk, stop, mute, volume_up, volume_down, play_pause, next, previous,
#    - {pin: 17, press: stop_or_talk, hold: mute}                              # snooze, answer, reject, pair or none
#  keys:
#    - {key: KEY_VOLUMEUP, press: volume_up, device: Jabra}   # device: a path, or part of a name; default: any

device:
  group: maxd             # its members may use org.maxd.Device1, as may root and the daemon's own user

# Words that invoke a control with no wake word before them.
command_words:
  stop: stop              # armed only while an alert or announcement plays, or an agent thinks or speaks

# Choosing an agent for a request. docs/routing.md explains each key.
routing:
#  model: Xenova/all-MiniLM-L6-v2
#  bid_deadline: 0.5
#  high_priority:              # requests for the device itself; an agent with the permission host serves them
#    name: {answer: I am Rosie.}
#    wifi: {examples: [what is the wifi called], answer: It is called Guests.}
#  sensitive: {health: nurse}  # topics that go only to the agents named

# What may pass from one agent to another: never, ask, remember (ask once) or always. The last rule that applies wins.
# With no rule: audio never; text, intent and result remember; history and data ask.
sharing:
#  asker: host                 # the agent that puts the question to the user; without one the answer is no
#  trust:
#    - {giver: [music, timer], receiver: any, text: always}
#    - {giver: shop, receiver: payment, data: ask, button: true}   # a voice is not enough

agents:
#  kitchen:
#    user: maxd-kitchen          # the only Unix user that may be this agent: a name or a uid
#    wake_words:
#      - alexa                   # a model's name, or its path from this file's folder
#      - {model: hey_jarvis, threshold: 0.6}
#    requests: remember          # may other agents hand it a request, with its audio: never, ask, remember (ask once,
#                                # for all of them) or always. Rules in sharing.trust win. Default: as with no rule
#    colour: blue                # of its lights: a name, or "#rrggbb" in quotes; default: one of its own
#    deadlines: {thinking: 60}
#    max_level: 5                # of its events, 0 to 9; above 5 they interrupt the user's dialogs
#    manifest: kitchen.yaml      # what it can do; or keys that override what it declares
#    aliases: {amount: shop.amount_due}   # its own names for other agents' items
#    allow:                      # default: none of these
#      - high_priority           # interrupt the user's dialogs, and come before other agents' alarms
#      - communication           # hold calls, which have the microphone
#      - unprompted_listening    # listen in a dialog that the user did not open
#      - own_wake_engine         # hear the room all the time, and report wakes itself
#      - wake_word_audio         # get the audio of its wake word, to verify it
#      - choose_wake_words       # choose its own words among those installed, and their sensitivity
#      - volume                  # set the speaker's volume at any time
#      - mute                    # mute the microphone at any time
#      - unmute                  # and undo that, also when the user muted it
#      - host                    # ask for the user's consent, read the others' history, and manage what is shared
