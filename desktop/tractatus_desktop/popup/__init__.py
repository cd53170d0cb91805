"""The pop-up that puts a question to the person."""
