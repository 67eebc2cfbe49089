# The agents that can be chosen by name, in `maxd init` and in `maxd agent add NAME`. The name becomes the agent's id.
# recipes.py explains the keys.

homeassistant:
  summary: Home Assistant's voice assistant and media player
  command: [maxd-homeassistant]
  settings: {name: {option: --name}}
  wake_words: [okay_nabu, hey_rhasspy]
  allow: [volume, mute]
  reads_its_entry: true

timer:
  summary: Timers, alarms and reminders
  command: [maxd-timer]
  wake_words: [hey_jarvis]
  speaks: true

music:
  summary: Plays a folder of music, by title, artist or album
  command: [maxd-music]
  settings: {music_folder: {option: --music}}
  wake_words: [alexa]
  speaks: true

chat:
  summary: A language model, on a server that you name
  command: [maxd-chat]
  settings:
    chat_url: {begins: http, not_after: --model, required: true}
    chat_model: {option: --model, required: true}
  key: MAXD_CHAT_KEY
  wake_words: [hey_rhasspy]
  speaks: true

programs:
  summary: The sound of any other program on this device, such as aplay
  command: [maxd-programs]
  # Never with what they recommend, which would give every user a sound server of their own.
  packages: {pipewire-bin: pipewire, libasound2-plugins: /usr/lib/*/alsa-lib/libasound_module_pcm_pulse.so}

mpv:
  summary: Internet radio, with mpv
  command: [maxd-player, --id, mpv, --pipe, audio, --, mpv, --idle, --no-video, --no-terminal,
    --ao=pcm, --ao-pcm-file=audio, --ao-pcm-waveheader=no,
    --audio-format=s16, --audio-samplerate=44100, --audio-channels=stereo, --input-ipc-server=mpv.socket]
  settings: {radio: {option: --open}}
  packages: {mpv: mpv, mpv-mpris: /etc/mpv/scripts/mpris.so}
  then: Say "play the radio", if you gave it a station.

mpd:
  summary: The Music Player Daemon, for mpc and other MPD clients
  command: [maxd-player, --id, mpd, --pipe, audio, --with, mpDris2, --, mpd, --no-daemon, /etc/maxd/mpd.conf]
  settings: {music_folder: {file: /etc/maxd/mpd.conf, key: music_directory}}
  packages: {mpd: mpd, mpc: mpc, mpdris2: mpDris2}
  replaces: [mpd.service, mpd.socket]
  files:
    /etc/maxd/mpd.conf: |
      music_directory "/srv/music"
      db_file "~/database"
      state_file "~/state"
      restore_paused "yes"
      # For clients on other machines, bind to "any".
      bind_to_address "localhost"
      audio_output {
          type "fifo"
          name "maxd"
          path "~/audio"
          format "44100:16:2"
          mixer_type "software"
      }
  then: "To play its whole folder, which is /srv/music unless you named another: mpc update --wait && mpc add / && mpc play"

spotify:
  summary: Spotify Connect, with spotifyd
  # spotifyd logs to its standard output, so its sound takes a named pipe.
  command: [maxd-player, --id, spotify, --pipe, audio, --, spotifyd, --no-daemon, --use-mpris, --backend, pipe, --device, audio]
  settings: {name: {option: --device-name, of: spotifyd}}
  not_in_debian: {spotifyd: "version 0.4 or later, in a build that has MPRIS, from github.com/Spotifyd/spotifyd"}
  replaces: [spotifyd.service]
  then: Pick the device in the Spotify app. It needs Spotify Premium.

librespot:
  summary: Spotify Connect, with librespot, which cannot skip by voice
  command: [maxd-player, --id, librespot, --, librespot, --backend, pipe, --initial-volume, "100", --system-cache, cache]
  settings: {name: {option: --name, of: librespot}}
  not_in_debian: {librespot: from github.com/librespot-org/librespot}
  replaces: [raspotify.service]
  then: Pick the device in the Spotify app. It needs Spotify Premium.

airplay:
  summary: AirPlay, with shairport-sync
  command: [maxd-player, --id, airplay, --live, --, shairport-sync, -c, /etc/maxd/shairport-sync.conf]
  settings: {name: {option: --name, of: shairport-sync}}
  packages: {shairport-sync: shairport-sync, avahi-daemon: /usr/sbin/avahi-daemon}
  replaces: [shairport-sync.service]
  files:
    /etc/maxd/shairport-sync.conf: |
      general = {
          output_backend = "stdout";
          mpris_service_bus = "session";
          dbus_service_bus = "session";
      };
  then: Pick the device in the AirPlay menu of a phone or a Mac.

bluetooth:
  summary: A Bluetooth speaker for phones, with BlueALSA
  command: [maxd-player, --id, bluetooth, --live, --pipe, audio, --with, mpris-proxy, --, bluealsa-aplay, --single-audio, --pcm=maxd_pipe]
  packages: {bluez: mpris-proxy, bluez-alsa-utils: bluealsa-aplay}
  replaces: [bluealsa-aplay.service]
  groups: [audio]  # BlueALSA answers no other
  files:
    /etc/alsa/conf.d/60-maxd-bluetooth.conf: |
      # Turns any phone's format into the one that maxd's agent bluetooth reads.
      pcm.maxd_pipe {
          type plug
          slave { pcm "file:FILE=audio,FORMAT=raw"; format S16_LE; rate 44100; channels 2 }
      }
  then: Pair and trust the phone with bluetoothctl.

host:
  summary: Speaks for the device, and asks for your consent
  command: [maxd-host]
  wake_words: [hey_mycroft]
  speaks: true
  offered: false

shop: {summary: An example that keeps a cart, command: [maxd-shop], speaks: true, offered: false}
payment: {summary: An example that takes the amount due, command: [maxd-payment], speaks: true, offered: false}
