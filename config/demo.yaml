# The policy that maxd demo runs. policy.yaml shows every other key.

agents:
  music:
    wake_words: [alexa]
  timer:
    wake_words: [hey_jarvis]
