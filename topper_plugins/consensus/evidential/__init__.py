"""The default method: Dempster's rule on the frame of a protein's possible topologies.

Start at `method`, which takes a batch of proteins through these steps. All of them work on arrays.

1. `strip` lays the proteins end to end, so that a position is one number and `Segments` are stretches.
2. `votes`, `sequence` and `certainty` read the predictions, the amino acids and the constraints onto it.
3. `candidates` proposes helices and signal peptides. A topology is a chain of candidates that do not touch.
   A candidate is only the *core* of a helix, and many overlapping ones stand for the same helix.
4. `evidence` lists the pieces that speak for or against each candidate. A piece's weight of evidence is its
   *amount* times a *rate*, and `rates` derives the rates from the calibration's `weights`.
5. `posterior` combines the pieces. Dempster's rule adds weights, so `lattice` can sum and maximise over all
   chains in linear time. `matching` narrows the sum to the chains that score as the same topology.
6. `decision` takes the votes' topology if they agree, else the most probable, and grows its cores to helices.
7. `reliability` turns its probability into the chance of being right.

`reasons` explains one protein's decision. `fitting` learns the weights: it runs the same steps on the
proteins that `training` picks, and minimises their `loss`.

Only `weights` does without NumPy. The rest is imported when first needed, which keeps start-up short.
"""
