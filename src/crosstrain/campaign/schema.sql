-- Format 1. Nothing in `entries`, `involved` or `state` is ever changed or deleted.

CREATE TABLE campaign (name TEXT NOT NULL, rules TEXT NOT NULL);

CREATE TABLE entries (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,  -- What players know it by, so that they see no gap in the numbers.
    kind TEXT NOT NULL,
    visibility TEXT NOT NULL,
    revises INTEGER,  -- The roll that this grades anew, or whose story it otherwise goes on with.
    undoes INTEGER,
    body TEXT NOT NULL  -- JSON
);
CREATE INDEX revisions ON entries (revises) WHERE revises IS NOT NULL;
CREATE UNIQUE INDEX undoings ON entries (undoes) WHERE undoes IS NOT NULL;

CREATE TABLE involved (owner TEXT NOT NULL, entry INTEGER NOT NULL, PRIMARY KEY (owner, entry)) WITHOUT ROWID;

-- A key's value is that of its latest row, and NULL is none. The owner is a character, or '' for the table.
CREATE TABLE state (
    owner TEXT NOT NULL,
    key TEXT NOT NULL,
    entry INTEGER NOT NULL,
    value TEXT,  -- JSON
    PRIMARY KEY (owner, key, entry)
) WITHOUT ROWID;
CREATE INDEX written ON state (entry);
CREATE INDEX roster ON state (key, owner, entry, value) WHERE key IN ('name', 'aliases', 'npc');

-- What the browser table keeps that is no part of the story: links, calls, saved buttons.
CREATE TABLE papers (kind TEXT NOT NULL, id TEXT NOT NULL, body TEXT NOT NULL, UNIQUE (kind, id));
