import math


def not_a_number(*, infinite):
    return {"value": math.inf if infinite else math.nan}
