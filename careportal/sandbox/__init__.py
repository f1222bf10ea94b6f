"""Stand-ins for the phone network and the clinic, at the adapters' edge."""
