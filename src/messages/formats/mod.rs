//! Mistakes in text levels, games, replays, tunes and saved files.
