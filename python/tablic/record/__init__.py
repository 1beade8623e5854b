"""Games in plain text that a person can read and write. docs/records.md describes the format."""

import sys

from tablic.game import deal, step
from tablic.game.deal import DealRecord
from tablic.record._record import Record, parse_records, read_records, write_records

__all__ = ["DealRecord", "Record", "parse_records", "read_records", "write_records"]

# Stored pickles of a DealRecord name these modules.
sys.modules.update({f"{__name__}._replay": deal, f"{__name__}._gaps": step})
