//! The results of `check` and `playtest`, in the form that the commands and the editor's page give to scripts.

mod playtest;
mod verdict_line;

pub use playtest::playtest_as_json;
pub use verdict_line::{CoinList, CoinReport, DefaultMovesAndFix, Grade, VerdictLine};
