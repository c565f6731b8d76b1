import unittest


def node(label, left=None, right=None):
    return {"label": label, "left": left, "right": right}


class ZipperTest(unittest.TestCase):
    def setUp(self):
        self.top = self.solution.Zipper(node("a", node("b", None, node("c"))))

    def test_edges(self):
        self.assertIsNone(self.top.up())
        self.assertIsNone(self.top.down("right"))

    def test_edit(self):
        edited = self.top.down("left").down("right").put("z").tree()
        self.assertDictEqual(edited, node("a", node("b", None, node("z"))))

    def test_the_old_zipper_is_unchanged(self):
        self.top.put("z")
        self.assertEqual(self.top.tree()["label"], "a")
