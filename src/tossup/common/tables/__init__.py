"""The one reader and writer of users' tables."""

from tossup.common.tables.limits import MAX_BYTES
from tossup.common.tables.locations import LINE, locate
from tossup.common.tables.read import log_unused_columns, read_table
from tossup.common.tables.write import beside, check_output, write_table

__all__ = [
    "LINE",
    "MAX_BYTES",
    "beside",
    "check_output",
    "locate",
    "log_unused_columns",
    "read_table",
    "write_table",
]
