"""Single calls: judging any video of a play, the record of a dispute, and calls saved as test cases."""
