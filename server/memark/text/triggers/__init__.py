"""The patterns of a memory's triggers. docs/triggers.md defines them."""
