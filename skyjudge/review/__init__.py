"""After the tournament: long videos and refereed games become plays, clips, statistics and a report."""
