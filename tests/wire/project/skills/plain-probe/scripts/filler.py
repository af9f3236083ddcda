def filler(*, size):
    return {"text": "x" * size}
