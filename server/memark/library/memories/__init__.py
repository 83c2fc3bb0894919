"""Creating, finding and organising memories."""

from memark.moved import forwarding

__getattr__ = forwarding(__name__)  # in 0.1, this was the module that is now `editing`
