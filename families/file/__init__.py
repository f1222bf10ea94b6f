"""The family file: one family as JSON or YAML. Each app registers its own sections."""
