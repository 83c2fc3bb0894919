"""A project with a function that a memory cites."""

CART = """\
TAX = 0.2


def total(items, discount=0):
    subtotal = sum(item.price * item.quantity for item in items)
    return round(subtotal * (1 + TAX) - discount, 2)


def count(items):
    return len(items)
"""


def shop(world, *, project=True, commit=True):
    """Return the id of a memory that cites `src/cart.py#total`."""
    (world.project / "src").mkdir()
    (world.project / "src/cart.py").write_text(CART)
    if commit:
        world.git("init", "-q", "-b", "main")
        world.git("add", ".")
        world.git("commit", "-qm", "Add the cart")
    body = "The discount is taken off after tax."
    cites = ["src/cart.py#total"]
    return world.op("add", title="Totals", body=body, project=project, cites=cites)["id"]


def rewrite(file, old, new):
    text = file.read_text()
    assert old in text
    file.write_text(text.replace(old, new))


def change_total(root, digits=3):
    (root / "src/cart.py").write_text(CART.replace("discount, 2)", f"discount, {digits})"))
