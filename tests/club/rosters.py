from scoreboard.club.roster_file import read_file


def read_roster(data):
    """Reads only the members of a roster's file."""
    return read_file(data).members
