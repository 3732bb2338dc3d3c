"""Cooke's Classical Model on arrays (Colson et al. 2019).

The axis of levels or bins comes first in every array, because NumPy is slow along a short last
axis. A leading axis called `case` holds variants of one study, which are computed together.
"""
