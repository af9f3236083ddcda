def echo(*, value):
    return {"value": value}
