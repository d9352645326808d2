"""Match files other than Cricsheet's JSON. Each is put into the shape of that, and then read like it."""
