-- The index. Every row is worked out from one journal, so the whole file may be deleted at any time.
-- Names are stored as played, with ids. views.sql brings them up to date, so a new roster changes no row.

-- Each journal that has been read, whether or not it holds a match.
CREATE TABLE journal (
    id INTEGER PRIMARY KEY,
    board TEXT NOT NULL,        -- Another board's folder on the stick, or '' for this board.
    file TEXT NOT NULL,         -- Its path in that folder, or its name in this board's matches/.
    number INTEGER NOT NULL,
    size INTEGER NOT NULL,      -- While these two are unchanged, the journal is not read again.
    modified INTEGER NOT NULL,
    problem TEXT NOT NULL,      -- What is wrong with it, short enough for the screen, or ''.
    losses TEXT NOT NULL,       -- Which lines it lacks, in sentences.
    identity TEXT NOT NULL,     -- The same in every copy of a match, or '' if no header can be read.
    calls INTEGER NOT NULL,     -- These four decide which of two copies is the better.
    amendments INTEGER NOT NULL,
    lines INTEGER NOT NULL,
    damaged_rows INTEGER NOT NULL,
    UNIQUE (board, file)
);

-- A checksum of all the rows that came from one journal.
CREATE TABLE seal (
    id INTEGER PRIMARY KEY REFERENCES journal ON DELETE CASCADE,
    crc INTEGER NOT NULL
);

-- Each match in which something stands, as it was amended. `Summary` describes the columns.
CREATE TABLE match (
    id INTEGER PRIMARY KEY REFERENCES journal ON DELETE CASCADE,
    number, date, date_text, game, best_of, play_all, aggregate, fixture, event, venue, typed,
    counts, winner, status, remark, seconds,
    names_a, names_b, team_a, team_b, start_a, start_b, frames_a, frames_b,
    points_a, points_b, high_break_a, high_break_b, side_a, side_b,
    is_snooker, practice, attempts, board
);
CREATE INDEX dated_match ON match (board, number, date) WHERE date IS NOT NULL;
CREATE INDEX match_by_date ON match (board, date);

-- Each named player in a match. Seats 0 and 2 are side A's, and 1 and 3 are side B's.
CREATE TABLE seat (
    id INTEGER REFERENCES journal ON DELETE CASCADE,
    seat, name, rating, high_break,
    PRIMARY KEY (id, seat)
) WITHOUT ROWID;
CREATE INDEX seat_by_name ON seat (name, rating, high_break);

-- `FrameRow` describes the columns.
CREATE TABLE frame (
    id INTEGER REFERENCES journal ON DELETE CASCADE,
    frame, score_a, score_b, winner, is_finished, high_break_a, high_break_b, fouls_a, fouls_b, seconds,
    PRIMARY KEY (id, frame)
) WITHOUT ROWID;

-- The breaks that a page may show. `Break` describes the columns.
CREATE TABLE break (
    id INTEGER REFERENCES journal ON DELETE CASCADE,
    points, name, seat, frame, visit, balls,
    PRIMARY KEY (id, frame, visit)
) WITHOUT ROWID;

-- A match's rows of strokes.csv, compressed, because no query looks inside them. Only this board's are kept.
CREATE TABLE strokes (
    id INTEGER PRIMARY KEY REFERENCES journal ON DELETE CASCADE,
    row_count, compressed
);

-- The checksums of the files that a download last made for one of this board's matches. A stick that has
-- those very files needs no new ones, for as long as all that they were made from is the same.
CREATE TABLE drawn (
    number INTEGER,
    title TEXT,                 -- The board's name on the page, which can differ from stick to stick.
    made_from TEXT NOT NULL,
    checksums TEXT NOT NULL,    -- JSON: each file's size and CRC, by the ending of its name.
    PRIMARY KEY (number, title)
) WITHOUT ROWID;
