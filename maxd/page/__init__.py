"""The owner's web page. `docs/page.md` is the manual.

    browser ── HTTP ──► server (no rights but the device's) ── D-Bus ──► daemon
                           └── socket ──► helper (root, for one request)

| File | Job |
|---|---|
| `life.py` | The server as a process: its sockets, its certificate, and leaving when it is idle |
| `routes.py`, with `guard.py` | What each address does; which requests are refused before that |
| `pairing.py`, with `speaking.py`, `links.py` | The three proofs of being at the device |
| `browsers.py` | The browsers that are paired |
| `live.py`, with `feed.py` | What the page shows, as it changes; sending that to one browser |
| `commands.py`, with `jobs.py` | What a paired browser can ask for; the requests that need the helper |
| `helper/` | All that needs root |
| `static/` | What the browser runs |
"""
