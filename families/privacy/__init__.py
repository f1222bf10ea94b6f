"""Keeping health details in free text from readers who may not see them."""
