- id: memark-check
  name: Check team memory
  description: Refuses repeated ids, secrets, hidden text, conflict markers and bad patterns in .memark/.
  entry: memark check .memark
  language: python
  files: ^\.memark/
  pass_filenames: false
- id: memark-export
  name: Check exported team memory
  description: Fails when AGENTS.md or an exported path rule differs from .memark/.
  entry: memark team export --check
  language: python
  # The deletion of a file selects no hook, so this one runs on every commit.
  always_run: true
  pass_filenames: false
