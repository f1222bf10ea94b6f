"""Proposes: reads what people say and turns it into changes for the gate."""
