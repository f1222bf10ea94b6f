"""Check-ins over the phone network: when they are placed, each turn, and how they end."""
