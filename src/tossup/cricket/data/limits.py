"""The most that is read. Each limit is well above anything in Cricsheet's full archive."""

MAX_FILE_BYTES = 16 * 2**20
MAX_YAML_DEPTH = 32

MAX_SQUAD = 16
MAX_SUBSTITUTIONS = 32
MAX_INNINGS = 22  # two, and ten rounds of super overs
MAX_DELIVERIES_AN_OVER = 40
MAX_MISCOUNT = 3  # legal balls beyond the length of an over
MAX_RUNS_A_BALL = 12  # off the bat, or of one kind of extra
MAX_PENALTY = 50
MAX_TOTAL = 1000
