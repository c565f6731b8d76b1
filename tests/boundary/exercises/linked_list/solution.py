class EmptyList(Exception):
    pass


class Node:
    def __init__(self, value, following):
        self.value, self.next = value, following


class LinkedList:
    def __init__(self, values=()):
        self.head = None
        for value in values:
            self.push(value)

    def push(self, value):
        self.head = Node(value, self.head)

    def pop(self):
        if self.head is None:
            raise EmptyList("nothing to pop")
        value, self.head = self.head.value, self.head.next
        return value

    def __iter__(self):
        node = self.head
        while node is not None:
            yield node.value
            node = node.next

    def __len__(self):
        return sum(1 for _ in self)
