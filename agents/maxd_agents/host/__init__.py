"""The host: it speaks for the device, and asks for the user's consent."""
