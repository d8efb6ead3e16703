from harness.catalogue.recordings import read_recording

TIMES = [9.5, 21.5, 12.0, 14.0, 8.25, 16.5, 11.0, 19.0, 10.5, 15.0, 7.5, 19.0]


def csv(header, rows):
    return "".join(f"{line}\n" for line in [header, *(",".join(map(str, row)) for row in rows)])


def read(folder, text, name="r.csv", **options):
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_recording(folder / name, **options).tolist()
