"""Twilio's doors."""
