# The policy that maxd demo runs. policy.yaml shows every other key.

agents:
  music:
    wake_words: [alexa]
  timer:
    wake_words: [hey_jarvis]
  host:
    wake_words: [hey_mycroft]
  shop: {}      # these two have no wake word: other agents hand over to them
  payment: {}

routing:
  high_priority: host   # commands, "goodbye", "repeat that" and "what can you do"

sharing:
  asker: host
  trust:                # no rule covers the shop's amount due, so the user is asked each time
    - giver: [music, timer, host, shop, payment]
      receiver: [music, timer, host, shop, payment]
      text: always
      intent: always
      result: always
    - giver: [music, timer, shop, payment]
      receiver: host
      history: always   # for "repeat that"
