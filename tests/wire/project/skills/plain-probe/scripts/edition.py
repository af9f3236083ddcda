def edition():
    return {"word": "first"}
