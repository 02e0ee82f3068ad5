"""The default method: Dempster's rule on the frame of a protein's possible topologies.

The modules follow the work. `strip` lays a batch of proteins end to end, `votes` and `sequence` read it,
`candidates` proposes helices, `evidence` says what speaks for and against each, `lattice` combines that
over all topologies, `posterior` and `decision` choose one, and `method` reports it. `fitting` learns the
`weights` and the `reliability`, and `reasons` explains an answer. Only `weights` imports no NumPy.
"""
