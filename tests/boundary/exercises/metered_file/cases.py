import io
import unittest


class Narrow(io.BytesIO):
    def write(self, data):
        return super().write(data[:3])


class MeterTest(unittest.TestCase):
    def test_lines(self):
        meter = self.solution.Meter(io.BytesIO(b"ab\ncde"))
        self.assertEqual((list(meter), meter.read_bytes), ([b"ab\n", b"cde"], 6))

    def test_a_short_write(self):
        file = Narrow()
        meter = self.solution.Meter(file)
        self.assertEqual((meter.write(b"abcde"), meter.written_bytes, file.getvalue()), (3, 3, b"abc"))

    def test_closes_after_an_error(self):
        file = io.BytesIO()
        with self.assertRaises(TypeError), self.solution.Meter(file) as meter:
            meter.write("text")
        self.assertTrue(file.closed)
