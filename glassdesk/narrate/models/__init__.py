"""Language models as writers. They choose, order and join claims, and code checks whatever they add."""
