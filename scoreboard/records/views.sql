-- What a `Book` adds to the index while it is open. The functions on names are those of `Aliases`,
-- and `season_of` is `Seasons.of`.

-- The boards whose matches are in the book, each with the name that the pages give it.
DROP TABLE IF EXISTS temp.covered;
CREATE TEMP TABLE covered (board TEXT PRIMARY KEY, board_name TEXT NOT NULL);

-- The journals of which the book has a better copy.
DROP TABLE IF EXISTS temp.left_out;
CREATE TEMP TABLE left_out (id INTEGER PRIMARY KEY);

-- The book's matches and sessions of practice. The order of play is `played_at, board_name, number`.
CREATE TEMP VIEW IF NOT EXISTS played AS
SELECT
    match.*,
    board_name,
    counts AND NOT is_solo(names_a, names_b) AS is_counted,
    season_of(substr(date, 1, 10)) AS season,
    -- A match with no date follows the one before it on its board.
    coalesce(
        date,
        (
            SELECT date FROM match AS earlier
            WHERE earlier.board = match.board AND earlier.number < match.number AND date IS NOT NULL
            ORDER BY number DESC LIMIT 1
        ),
        ''
    ) AS played_at
FROM match CROSS JOIN covered ON covered.board = match.board
WHERE match.id NOT IN left_out;

-- The book's matches. Every list and record starts from here, so practice is in none of them.
CREATE TEMP VIEW IF NOT EXISTS result AS SELECT * FROM played WHERE practice = '';

-- Each match from the side of each named player in it.
CREATE TEMP VIEW IF NOT EXISTS seat_result AS
SELECT
    seat.id, seat, name AS played_as, rating, high_break,
    seat % 2 AS side,
    player_key(name) AS player,
    today(name) AS name,
    today(iif(seat % 2, names_b, names_a)) AS own_names,
    today(iif(seat % 2, names_a, names_b)) AS opponents,
    side_key(iif(seat % 2, names_b, names_a)) AS own_key,
    side_key(iif(seat % 2, names_a, names_b)) AS opponents_key,
    winner IS seat % 2 AS won,
    winner IS 1 - seat % 2 AS lost,
    winner IS NULL AND status = 'finished' AS drawn,
    iif(seat % 2, frames_b, frames_a) AS frames_won,
    iif(seat % 2, frames_a, frames_b) AS frames_lost,
    game, is_snooker, typed, remark, is_counted, season, date, date_text, played_at, board_name, number
FROM seat CROSS JOIN result ON result.id = seat.id;

-- The rows of `seat_result` that a page is about: one player's, or everyone's. `Book.focus` fills it in the
-- order of play, so its rowid is that order. Records and high breaks are then sums over this one table.
DROP TABLE IF EXISTS temp.appearance;
CREATE TEMP TABLE appearance AS SELECT * FROM seat_result WHERE 0;
CREATE UNIQUE INDEX temp.one_appearance ON appearance (id, player);
