"""Does for the page what needs root. systemd starts one process for each request.

The page is not trusted: a request can only choose among what the device offers. None has a command, a file or a user.

| File | Job |
|---|---|
| `client.py` | The only file here that runs in the page |
| `requests.py` | Every request that there is, and the limits on a change |
| `offer.py` | What the device has, and what can be chosen |
| `work.py` | Carries a request out |
| `wire.py` | One line of JSON in; lines of progress and then the outcome out, with no secret in them |
"""
