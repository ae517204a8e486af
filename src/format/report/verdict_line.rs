//! The line that `check` and `playtest` print for each level, as text or as JSON.

use std::time::Duration;

use serde::{Serialize, Serializer};

use crate::check::{CoinVerdict, Report, Retuning, Survey, Verdict};
use crate::format::LevelName;
use crate::rules::{Assumption, Detail, GameState, Message, Problem, Topic, cell_of};

/// How a level fared, from best to worst. The worst grade among the levels gives the command's exit code.
///
/// In JSON, a grade is written as the verdict that earns it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum Grade {
    #[serde(rename = "beatable")]
    Pass,
    #[serde(rename = "unknown")]
    Unknown,
    #[serde(rename = "unbeatable")]
    Fail,
    #[serde(rename = "error")]
    Error,
}

/// One level's verdict. The names of the fields that aren't skipped are those of its JSON.
#[derive(Serialize)]
pub struct VerdictLine {
    level: String,
    room: Option<String>,
    pub verdict: Grade,
    /// The length of the winning run.
    pub ticks: Option<u32>,
    states: u64,
    millis: f64,
    pub reason: String,
    cell: Option<[i32; 2]>,
    #[serde(serialize_with = "serialize_statements")]
    pub assumed: Vec<Assumption>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub coins: Option<CoinReport>,
    #[serde(skip)]
    pub name: LevelName,
    /// Why the level couldn't be searched.
    #[serde(skip)]
    pub error: Option<Problem>,
}

fn serialize_statements<S: Serializer>(assumed: &[Assumption], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(assumed.iter().map(|assumption| &assumption.statement))
}

/// The assumption that the player has the default moves, with the least change to them that wins.
pub struct DefaultMovesAndFix {
    pub statement: Message,
    pub changes: Retuning,
}

impl Detail for DefaultMovesAndFix {}

/// The result of `check --coins`: a level's coins, sorted by whether the player can get them.
#[derive(Serialize)]
pub struct CoinReport {
    pub reached: CoinList,
    pub out_of_reach: CoinList,
    pub unknown: CoinList,
}

/// The cells of some coins.
#[derive(Serialize)]
#[serde(transparent)]
pub struct CoinList {
    pub cells: Vec<[i32; 2]>,
    /// The first few cells as text, with their rooms' names. It is made early, so that the level needn't be kept.
    #[serde(skip)]
    pub first_cells_text: String,
}

impl CoinList {
    /// The most coins of one list that the text of `--coins` names.
    pub const MAX_NAMED: usize = 8;

    /// Lists the cells of the coins that have the `wanted` verdict, such as out of reach. `survey` is the result of
    /// searching the level of `start` for every coin.
    fn new(start: &GameState, survey: &Survey, wanted: CoinVerdict) -> Self {
        let mut list = Self { cells: Vec::new(), first_cells_text: String::new() };
        for &(coin, verdict) in &survey.coins {
            if verdict == wanted {
                list.cells.push(cell_of(start.entity(coin).body().centre()).to_array());
            }
        }
        let first_cells: Vec<String> =
            list.cells.iter().take(Self::MAX_NAMED).map(|cell| format!("{cell:?}")).collect();
        list.first_cells_text = start.level().terrain().with_room_names(&first_cells.join(" "));
        list
    }
}

impl VerdictLine {
    /// Builds the line for a level from its search's `result`, or from the problem that prevented the search.
    pub fn new(name: &LevelName, result: Result<&Report, &Problem>, search_time: Duration) -> Self {
        let mut line = Self {
            level: name.path.display().to_string(),
            room: name.room.clone(),
            verdict: Grade::Error,
            ticks: None,
            states: 0,
            millis: search_time.as_micros() as f64 / 1000.0,
            reason: String::new(),
            cell: None,
            assumed: Vec::new(),
            coins: None,
            name: name.clone(),
            error: None,
        };
        match result {
            Ok(report) => {
                line.verdict = match report.verdict {
                    Verdict::Beatable(_) => Grade::Pass,
                    Verdict::Unbeatable => Grade::Fail,
                    Verdict::Unknown(_) => Grade::Unknown,
                };
                line.ticks = report.tape().map(|tape| tape.ticks());
                line.states = report.states;
                line.reason = report.reason.clone();
                line.assumed = report.assumed.clone();
                line.cell = report.cell.map(|cell| cell.to_array());
            }
            Err(problem) => {
                line.reason = problem.headline();
                line.error = Some(problem.clone().in_file(name));
            }
        }
        line
    }

    /// If the verdict assumes the default moves, adds the least `changes` to them that win.
    pub fn add_winning_moves(&mut self, changes: Retuning) {
        if let Some(assumption) = self.assumed.iter_mut().find(|assumption| assumption.topic == Topic::Moves) {
            assumption.statement = DefaultMovesAndFix { statement: assumption.statement.clone(), changes }.into();
        }
    }

    /// Returns the grade for the exit code. If it `is_strict`, a verdict that rests on an assumption counts as unknown.
    pub fn grade(&self, is_strict: bool) -> Grade {
        if is_strict && !self.assumed.is_empty() { Grade::Unknown } else { self.verdict }
    }

    /// Adds what `survey` found out about the coins of the level that begins at `start`.
    pub fn add_coins(&mut self, start: &GameState, survey: &Survey) {
        self.coins = Some(CoinReport {
            reached: CoinList::new(start, survey, CoinVerdict::Reached),
            out_of_reach: CoinList::new(start, survey, CoinVerdict::OutOfReach),
            unknown: CoinList::new(start, survey, CoinVerdict::Unknown),
        });
    }
}
