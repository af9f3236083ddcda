def crash(*, text):
    raise ValueError(text)
