"""The doors: commands, pages, webhooks and websockets. A door parses, calls one function and renders."""
