//! What is printed for one level, as words or as JSON.

use std::fmt;
use std::time::Duration;

use serde::Serialize;

use crate::check::{CoinVerdict, Report, Survey, Verdict};
use crate::cli::output::{self, BAD_INPUT};
use crate::engine::one_line;
use crate::format::LevelName;
use crate::rules::{GameState, Problem, TICKS_PER_SECOND, cell_of};

/// The most coins of one sort that are listed in words.
const LISTED: usize = 8;

/// A verdict. Over several levels, the greatest gives the exit code.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Grade {
    Beatable,
    Unknown,
    Unbeatable,
    Error,
}

impl Grade {
    pub fn exit_code(self) -> u8 {
        match self {
            Self::Beatable => 0,
            Self::Unbeatable => 1,
            Self::Error => BAD_INPUT,
            Self::Unknown => 3,
        }
    }
}

#[derive(Serialize)]
pub struct Line {
    level: String,
    room: Option<String>,
    pub verdict: Grade,
    ticks: Option<u32>,
    states: u64,
    millis: f64,
    reason: String,
    cell: Option<[i32; 2]>,
    /// As it would be typed.
    #[serde(skip)]
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    coins: Option<Coins>,
    /// For stderr.
    #[serde(skip)]
    error: Option<String>,
}

/// The cell of each coin.
#[derive(Serialize)]
struct Coins {
    reached: Vec<[i32; 2]>,
    out_of_reach: Vec<[i32; 2]>,
    unknown: Vec<[i32; 2]>,
    #[serde(skip)]
    in_words: String,
}

impl Line {
    pub fn new(name: &LevelName, report: Result<&Report, &Problem>, time: Duration) -> Self {
        Self {
            level: name.path.display().to_string(),
            room: name.room.clone(),
            verdict: report.map_or(Grade::Error, |report| match report.verdict {
                Verdict::Beatable(_) => Grade::Beatable,
                Verdict::Unbeatable => Grade::Unbeatable,
                Verdict::Unknown(_) => Grade::Unknown,
            }),
            ticks: report.ok().and_then(|report| Some(report.tape()?.ticks())),
            states: report.map_or(0, |report| report.states),
            millis: time.as_micros() as f64 / 1000.0,
            reason: report.map_or_else(Problem::headline, |report| report.reason.clone()),
            cell: report.ok().and_then(|report| report.cell).map(Into::into),
            name: name.to_string(),
            coins: None,
            error: report.err().map(|problem| problem.clone().in_file(name).to_string()),
        }
    }

    /// Prints `json` if there is any, and otherwise itself in words and what is `more`.
    pub fn print(&self, json: Option<serde_json::Value>, more: &str) -> Result<(), Problem> {
        json.map_or_else(|| output::print(format!("{self}{more}")), |json| output::print_json(&json))?;
        self.error.iter().for_each(output::error);
        Ok(())
    }

    pub fn add_coins(&mut self, start: &GameState, Survey { coins, .. }: &Survey) {
        let cells = |wanted: CoinVerdict| -> Vec<[i32; 2]> {
            let found = coins.iter().filter(|(_, finding)| *finding == wanted);
            found.map(|&(coin, _)| cell_of(start.entity(coin).body().centre()).into()).collect()
        };
        let [reached, out_of_reach, unknown] =
            [CoinVerdict::Reached, CoinVerdict::OutOfReach, CoinVerdict::Unknown].map(cells);
        let mut in_words = format!("\n  coins reached: {} of {}", reached.len(), coins.len());
        for (title, cells) in
            [("out of reach", &out_of_reach), ("unknown", &unknown)].into_iter().filter(|it| !it.1.is_empty())
        {
            let listed = String::from_iter(cells.iter().take(LISTED).map(|cell| format!(" {cell:?}")));
            let more =
                cells.get(LISTED..).filter(|rest| !rest.is_empty()).map(|rest| format!(" and {} more", rest.len()));
            let listed = one_line(&start.level().terrain().with_room_names(&listed));
            in_words += &format!("\n  {title}:{listed}{}", more.unwrap_or_default());
        }
        self.coins = Some(Coins { reached, out_of_reach, unknown, in_words });
    }
}

impl fmt::Display for Line {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let seconds = f64::from(self.ticks.unwrap_or(0)) / f64::from(TICKS_PER_SECOND);
        let verdict = match self.verdict {
            Grade::Beatable => format!("beatable, by a run of {seconds:.1} s"),
            Grade::Unbeatable => format!("unbeatable: {}", self.reason),
            Grade::Unknown => format!("unknown: {}", self.reason),
            // The cause goes to stderr.
            Grade::Error => "error".into(),
        };
        out.write_str(&one_line(&format!("{}: {verdict}", self.name)))?;
        out.write_str(self.coins.as_ref().map_or("", |coins| &coins.in_words))
    }
}
