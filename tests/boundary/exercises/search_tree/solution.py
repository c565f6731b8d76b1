class Tree:
    def __init__(self, key):
        self.key, self.left, self.right = key, None, None


def insert(tree, key):
    if tree is None:
        return Tree(key)
    if key <= tree.key:
        tree.left = insert(tree.left, key)
    else:
        tree.right = insert(tree.right, key)
    return tree


def in_order(tree):
    return [*in_order(tree.left), tree.key, *in_order(tree.right)] if tree else []
