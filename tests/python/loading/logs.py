import json

from bodies.examples import logged, message


def lines(*numbers, **usage):
    return "".join(
        json.dumps(logged(message(f"msg_{number}", **usage))) + "\n" for number in numbers
    ).encode()


def append(path, data):
    with path.open("ab") as file:
        file.write(data)
