"""The index's tables. Raise `VERSION` when they, or what is derived into them, change."""

from memark.index.entry import IMPORTED, RECENCY_IN_FILE

VERSION = 1

TABLES = (
    # `revision` counts changes to records and folders; `epoch` tells a rebuilt index from the old.
    "CREATE TABLE state (epoch TEXT NOT NULL, revision INTEGER NOT NULL)",
    "INSERT INTO state VALUES (lower(hex(randomblob(8))), 0)",
    """CREATE TABLE files (
        path TEXT PRIMARY KEY,
        signature TEXT NOT NULL,  -- of its stat; empty while too recent to be trusted
        digest TEXT NOT NULL,
        size INTEGER NOT NULL,
        modified REAL NOT NULL,
        status TEXT NOT NULL,
        settled INTEGER NOT NULL,  -- it has no problem that could be hiding a record
        kind TEXT NOT NULL, project TEXT, stem TEXT NOT NULL, part INTEGER NOT NULL,
        folder TEXT, folder_name TEXT, folder_order REAL
    )""",
    # The columns are described in `Entry`.
    """CREATE TABLE records (
        key INTEGER PRIMARY KEY AUTOINCREMENT,
        id TEXT NOT NULL, anchor TEXT, path TEXT NOT NULL, line INTEGER NOT NULL,
        shelf TEXT, homed INTEGER NOT NULL,
        project TEXT, folder TEXT, folder_name TEXT, journal TEXT, day TEXT,
        hidden INTEGER NOT NULL, sealed INTEGER NOT NULL,
        pinned INTEGER NOT NULL, enabled INTEGER NOT NULL,
        strength TEXT NOT NULL, reason TEXT,
        created REAL NOT NULL, changed REAL NOT NULL,
        digest TEXT NOT NULL, text_digest TEXT NOT NULL,
        title TEXT NOT NULL, tags_json TEXT NOT NULL, body_at INTEGER NOT NULL,
        meta_line TEXT NOT NULL, text TEXT NOT NULL, withheld TEXT NOT NULL, risks TEXT NOT NULL
    )""",
    "CREATE INDEX records_by_id ON records (id)",
    "CREATE INDEX records_by_anchor ON records (anchor)",
    "CREATE INDEX records_by_path ON records (path, line)",
    "CREATE INDEX records_twins ON records (anchor) WHERE id != anchor",
    # The order of injection, so that a session's start reads only the rows that fit, and counts
    # the rest without reading them.
    f"""CREATE INDEX records_by_priority ON records (
        CASE strength WHEN 'rule' THEN 0 WHEN 'preference' THEN 1 ELSE 3 - pinned END,
        project IS NULL, pinned DESC, changed DESC, path DESC, {RECENCY_IN_FILE} DESC,
        project, strength, folder, shelf, journal, enabled, sealed, hidden
    ) WHERE shelf IS NULL AND journal IS NULL AND enabled AND NOT sealed AND NOT hidden""",
    f"CREATE INDEX records_imported ON records (key) WHERE {IMPORTED}",
    """CREATE INDEX records_proposed ON records (meta_line)
        WHERE shelf IS NULL AND journal IS NULL AND instr(meta_line, '"session"')""",
    # For lists to read in place of the wide rows. Only they name its first expression, so it draws
    # no other query away from a better plan.
    f"""CREATE INDEX records_listed ON records (
        coalesce(shelf, journal, 'live'), pinned,
        CASE strength WHEN 'rule' THEN 2 WHEN 'preference' THEN 1 ELSE 0 END, changed,
        length(path), path, {RECENCY_IN_FILE}, line, hidden, id, created, project, folder,
        folder_name, enabled, tags_json, strength, shelf, journal, title
    )""",
    # The last known state of records that have left their file, until they are put in the trash.
    "CREATE TABLE vanished AS SELECT * FROM records WHERE 0",
    # Files that went missing or were emptied. The person is asked about their vanished records.
    "CREATE TABLE missing (path TEXT PRIMARY KEY)",
    # Each record's terms under its key, with a space before and after each. See `index.terms`.
    """CREATE VIRTUAL TABLE terms USING fts5 (
        title_terms, tag_terms, body_terms, tokenize = "ascii tokenchars '+#_'"
    )""",
    "CREATE TABLE vocabulary (term TEXT PRIMARY KEY, records INTEGER NOT NULL) WITHOUT ROWID",
    "CREATE TABLE totals (records INTEGER NOT NULL, length INTEGER NOT NULL)",
    "INSERT INTO totals VALUES (0, 0)",
    # The keys of the records that resemble one, among all up to the key `checked`. See `Alike`.
    "CREATE TABLE alike (key INTEGER PRIMARY KEY, checked INTEGER NOT NULL, others TEXT NOT NULL)",
)
