class Meter:
    def __init__(self, file):
        self._file, self.read_bytes, self.written_bytes = file, 0, 0

    def __enter__(self):
        return self

    def __exit__(self, *error):
        return self._file.__exit__(*error)

    def __iter__(self):
        for line in self._file:
            self.read_bytes += len(line)
            yield line

    def write(self, data):
        written = self._file.write(data)
        self.written_bytes += written
        return written
