"""Which of the user's own memories a team memory stands in for, so that a model gets it once."""

import sqlite3


def link_copies(db: sqlite3.Connection) -> None:
    """Fill `team_copies` again. Call this whenever rows have changed.

    A shared project memory keeps its id. The team's copy of a global memory names it as its source.
    """
    db.execute("DELETE FROM team_copies")
    db.execute(
        """INSERT INTO team_copies
        SELECT shared.team, own.key, 1 FROM records AS shared INDEXED BY records_of_teams
            CROSS JOIN records AS own ON own.anchor = shared.id
            WHERE shared.team IS NOT NULL AND own.shelf IS NULL
        UNION ALL
        SELECT shared.team, own.key, 0 FROM records AS shared INDEXED BY records_of_teams
            CROSS JOIN json_each(shared.source_memory_ids) AS source
            CROSS JOIN records AS own ON own.anchor = source.value
            WHERE shared.team IS NOT NULL AND own.shelf IS NULL AND own.project IS NULL"""
    )
