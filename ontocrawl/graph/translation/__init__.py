"""The semantic translator of Arjona et al.: records shaped like a page, to entities shaped like OB.

Our copy of the paper stops before it gives the second step, so that step, the driver and the way
influence areas are computed are our reconstruction.
"""
