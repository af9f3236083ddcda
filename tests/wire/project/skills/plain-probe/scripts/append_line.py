import threading


def append_line(*, file, text):
    with open(file, "a", encoding="utf-8") as lines:
        lines.write(f"{text}\n")
    return {"main_thread": threading.current_thread() is threading.main_thread()}
