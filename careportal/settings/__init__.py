"""`installed` reads the environment. `throwaway`, and `demo` and `replay` on top of it, ignore a real installation."""
