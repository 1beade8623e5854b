"""Games in plain text that a person can read and write. docs/records.md describes the format."""

from tablic.record._record import Record, parse_records, read_records, write_records
from tablic.record._replay import DealRecord

__all__ = ["DealRecord", "Record", "parse_records", "read_records", "write_records"]
