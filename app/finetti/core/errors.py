class BadInput(ValueError):
    """Something the user gave cannot be used. The message names the cause and says what is allowed."""

    def __init__(self, message: str, setting: str | None = None) -> None:
        super().__init__(message)
        self.setting = setting
