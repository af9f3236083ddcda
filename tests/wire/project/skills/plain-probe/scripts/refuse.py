import _plain_probe as skill


def refuse(*, text, code):
    raise skill.OperationError(text, code)
