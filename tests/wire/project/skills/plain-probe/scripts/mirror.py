def mirror(**params):
    return params
