//! The results that commands print on stdout, the caption of `--map`, and the progress bar.

use std::fmt::{self, Display, Formatter};

use crate::check::playtest::{Slack, Stage};
use crate::cli::batch::map_image::CaptionLine;
use crate::cli::batch::parallel::BatchProgress;
use crate::cli::flock::FlockTiming;
use crate::cli::inspect::{GoalPosition, KindCount, ReadableSummary};
use crate::cli::playtest::PlaytestDetails;
use crate::cli::replay::RunSummary;
use crate::engine::one_line;
use crate::format::report::{CoinList, CoinReport, Grade, VerdictLine};
use crate::rules::{Status, TICKS_PER_SECOND};

fn seconds(ticks: u32) -> f64 {
    f64::from(ticks) / f64::from(TICKS_PER_SECOND)
}

/// Starts a new, indented line under a level's verdict, and writes `text` on it with any control characters removed.
fn write_detail_line(out: &mut Formatter, text: &str) -> fmt::Result {
    write!(out, "\n  {}", one_line(text))
}

impl Display for VerdictLine {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let verdict = match self.verdict {
            Grade::Pass => format!("beatable, by a run of {:.1} s", seconds(self.ticks.unwrap_or(0))),
            Grade::Fail => format!("unbeatable: {}", self.reason),
            Grade::Unknown => format!("unknown: {}", self.reason),
            // The cause is printed separately, on stderr.
            Grade::Error => "error".into(),
        };
        out.write_str(&one_line(&format!("{}: {verdict}", self.name)))?;
        for assumption in &self.assumed {
            write_detail_line(out, &assumption.to_string())?;
        }
        if let Some(coins) = &self.coins {
            coins.fmt(out)?;
        }
        Ok(())
    }
}

impl Display for CoinReport {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let reached = self.reached.cells.len();
        let total = reached + self.out_of_reach.cells.len() + self.unknown.cells.len();
        write_detail_line(out, &format!("coins reached: {reached} of {total}"))?;
        for (title, list) in [("out of reach", &self.out_of_reach), ("unknown", &self.unknown)] {
            if !list.cells.is_empty() {
                write_detail_line(out, &format!("{title}: {}", list.first_cells_text))?;
            }
            if list.cells.len() > CoinList::MAX_NAMED {
                write!(out, " and {} more", list.cells.len() - CoinList::MAX_NAMED)?;
            }
        }
        Ok(())
    }
}

impl Display for PlaytestDetails<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        for finding in &self.found.findings {
            let severity = if finding.is_error() { "error" } else { "warning" };
            let text = format!("{severity}: {}: {finding}", finding.kind.label());
            match self.grid_position {
                // A text editor can jump to a line that begins with a position in a file.
                Some(grid) => {
                    let (line, column) = (grid.line() + finding.cell.y.max(0) as usize, finding.cell.x.max(0) + 1);
                    write!(
                        out,
                        "\n{}",
                        one_line(&format!("{}:{line}:{column}: {text}", grid.source().path.display()))
                    )?;
                }
                None => write_detail_line(out, &text)?,
            }
        }
        if let Some(timing) = self.found.tightest_timing() {
            write_detail_line(out, &self.terrain.with_room_names(&timing.to_string()))?;
            if let Some(required) = self.unmet_slack {
                write!(out, ", but `--slack` asks for {required}")?;
            }
        }
        if !self.found.complete {
            let stages: Vec<String> = self.found.unfinished.iter().map(Stage::to_string).collect();
            let advice = "raise `--budget`, `--states` or `--memory`";
            write_detail_line(out, &format!("not complete: the budget ran out while {}; {advice}", stages.join(", ")))?;
        }
        Ok(())
    }
}

impl Display for CaptionLine<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        const RUN_KEY: &str = "each dot is a tick, and each square is a change of buttons";
        match self {
            Self::Reason(report) => out.write_str(&report.reason),
            Self::WinningRun { ticks } => write!(out, "beatable in {:.1} s; {RUN_KEY}", seconds(*ticks)),
            Self::EasiestRoute { ticks } => {
                write!(out, "beatable; the easiest route takes {:.1} s; {RUN_KEY}", seconds(*ticks))
            }
            Self::VisitedKey => write!(out, "green: the search got the player here"),
            Self::PossibleKey => write!(out, "amber: the player may be able to get here"),
            Self::UnreachableKey => write!(out, "dark: the player can never get here"),
            Self::Finding { number, finding } => write!(out, "{number} {}: {finding}", finding.kind.label()),
            Self::Timing { timing, terrain } => {
                // The map marks a tight press with an exclamation mark.
                let mark = if matches!(timing.slack, Some(Slack::Tight(..))) { "! " } else { "" };
                write!(out, "{mark}{}", terrain.with_room_names(&timing.to_string()))
            }
            Self::Incomplete => write!(out, "not complete: the budget ran out"),
        }
    }
}

impl Display for BatchProgress {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        const WIDTH: usize = 20;
        let filled = "#".repeat(WIDTH * self.done / self.total);
        write!(out, "[{filled:.<WIDTH$}] {} of {}, {:.1} s", self.done, self.total, self.elapsed.as_secs_f64())
    }
}

impl Display for RunSummary {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Self { ticks, status, deaths, coins, score, checksum } = self;
        let status = match status {
            Status::Playing => "playing",
            Status::Dead => "dead",
            Status::Won => "won",
        };
        write!(out, "{status} after {ticks} ticks; deaths {deaths}, coins {coins}, score {score}, checksum {checksum}")
    }
}

impl Display for FlockTiming {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Self { boids, ticks, neighbours, millis_per_tick, checksum } = self;
        write!(
            out,
            "boids {boids}, ticks {ticks}, neighbours {neighbours:.1}, {millis_per_tick:.3} ms a tick, checksum {checksum}"
        )
    }
}

impl Display for ReadableSummary<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let summary = self.summary;
        writeln!(out, "{}: {} x {} cells\n", one_line(summary.name), summary.width, summary.height)?;
        writeln!(out, "{}", self.picture.join("\n"))?;
        if let Some(legend) = &self.legend {
            write!(out, "\nlegend  {}", one_line(&legend.to_string_lossy()))?;
        }
        write!(out, "\nstart   {:?}", summary.start)?;
        match summary.goal {
            Some(GoalPosition::Cell(cell)) => write!(out, "\ngoal    {cell:?}")?,
            Some(GoalPosition::Edge(edge)) => write!(out, "\ngoal    {edge}")?,
            None => write!(out, "\ngoal    none: the level can be played, but not won")?,
        }
        for (title, counts) in [("things", &self.things), ("terrain", &self.materials)] {
            if !counts.is_empty() {
                let counts: Vec<String> = counts.iter().map(KindCount::to_string).collect();
                write!(out, "\n{title:<7} {}", counts.join(", "))?;
            }
        }
        for room in &summary.rooms {
            let [column, row, width, height] = room.bounds;
            write!(out, "\nroom    {}: {width} x {height} at [{column}, {row}]", one_line(room.name))?;
        }
        if !summary.notes.is_empty() {
            write!(out, "\n\nnotes")?;
            for note in &summary.notes {
                write!(out, "\n  {note}")?;
            }
        }
        Ok(())
    }
}

impl Display for KindCount<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "{} {} ({})", self.count, self.kind, String::from_iter(&self.glyphs))
    }
}
