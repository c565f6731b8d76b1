import unittest


class LinkedListTest(unittest.TestCase):
    def test_nodes(self):
        chain = self.solution.LinkedList("ab")
        self.assertEqual(chain.head.next.value, "a")
        self.assertIsNone(chain.head.next.next)

    def test_iteration(self):
        chain = self.solution.LinkedList(range(3))
        self.assertEqual((len(chain), list(chain)), (3, [2, 1, 0]))

    def test_pop_uncovers_the_next_node(self):
        chain = self.solution.LinkedList([4, 5])
        second = chain.head.next
        self.assertEqual(chain.pop(), 5)
        self.assertIs(chain.head, second)

    def test_empty(self):
        with self.assertRaises(self.solution.EmptyList) as caught:
            self.solution.LinkedList().pop()
        self.assertEqual(type(caught.exception), self.solution.EmptyList)
        self.assertEqual(caught.exception.args[0], "nothing to pop")
