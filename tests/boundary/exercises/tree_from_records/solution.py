class Record:
    def __init__(self, key, parent):
        self.key, self.parent = key, parent


class Node:
    def __init__(self, key):
        self.key, self.children = key, []


def build(records):
    nodes = {}
    for record in sorted(records, key=lambda record: record.key):
        if nodes and record.parent not in nodes:
            raise ValueError(f"record {record.key} has no parent")
        nodes[record.key] = Node(record.key)
        if record.parent is not None:
            nodes[record.parent].children.append(nodes[record.key])
    return nodes.get(0)
