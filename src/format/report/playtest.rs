//! A playtest's report as JSON.

use std::time::Duration;

use serde_json::{Value, json};

use super::VerdictLine;
use crate::check::playtest::{Finding, FindingKind, Fix, Playtest, Slack, Stage};
use crate::format::LevelName;
use crate::rules::{Buttons, Problem};
use crate::timeline::Tape;

impl VerdictLine {
    /// Builds the line for a level from its playtest's `result`, or from the problem that prevented the playtest.
    pub fn of_playtest(name: &LevelName, result: Result<&Playtest, &Problem>, search_time: Duration) -> Self {
        let mut line = Self::new(name, result.map(|found| &found.report), search_time);
        for finding in result.iter().flat_map(|found| &found.findings) {
            if let FindingKind::Fix(Fix::Tuning(changes)) = &finding.kind {
                line.add_winning_moves(changes.clone());
            }
        }
        line
    }
}

/// Builds the JSON for one level: the fields of its verdict `line`, and those of the playtest.
pub fn playtest_as_json(line: &VerdictLine, found: Option<&Playtest>) -> Value {
    let mut object = json!(line);
    object["findings"] = json!([]);
    object["complete"] = json!(false);
    object["tightest"] = Value::Null;
    object["unfinished"] = json!([]);
    object["route"] = Value::Null;
    let Some(found) = found else { return object };

    object["findings"] = found.findings.iter().map(finding_as_json).collect();
    object["complete"] = json!(found.complete);
    object["unfinished"] = found.unfinished.iter().map(Stage::to_string).collect();
    object["route"] = json!(found.route.as_ref().map(as_replay_lines));
    // `slack` is a number of ticks, or null if the timing is easy. It is left out if it wasn't measured.
    match found.slack {
        Some(Slack::Tight(ticks, cell)) => {
            object["slack"] = json!(ticks);
            object["tightest"] = json!(cell.to_array());
        }
        Some(Slack::Easy) => object["slack"] = Value::Null,
        None => {}
    }
    object
}

/// Builds the JSON for one finding: the fields that all findings have, and those of its kind.
fn finding_as_json(finding: &Finding) -> Value {
    let mut object = json!({
        "kind": finding.kind.name(),
        "severity": finding.severity(),
        "cell": finding.cell.to_array(),
        "text": finding.to_string(),
        "inputs": as_replay_lines(&finding.tape),
    });
    let terrain = finding.start.level().terrain();
    if let Some(room) = terrain.room_at(finding.cell) {
        object["room"] = json!(terrain.rooms()[room].name);
    }
    match &finding.kind {
        FindingKind::Trap { proved, .. } => object["proved"] = json!(proved),
        FindingKind::Skip { without, .. } => object["without"] = json!(without),
        FindingKind::Fix(fix) => add_fix(&mut object, fix),
        FindingKind::Blind { landing } => object["landing"] = json!(landing.to_array()),
        FindingKind::Wait { seconds, .. } => object["seconds"] = json!(seconds),
        FindingKind::Unused { tag, suggestion, .. } => {
            object["tag"] = json!(tag);
            object["suggestion"] = json!(suggestion);
        }
        FindingKind::Dying | FindingKind::Coin { .. } | FindingKind::Respawn(_) => {}
    }
    object
}

/// Adds the field that describes `fix` to the JSON `object`.
fn add_fix(object: &mut Value, fix: &Fix) {
    match fix {
        Fix::Tuning(changes) => {
            object["tuning"] = json!({});
            for (name, value) in changes {
                // A setting's value is a number, a flag or a word, which TOML and JSON write alike.
                object["tuning"][*name] = value.to_string().parse().unwrap_or(Value::Null);
            }
        }
        Fix::Solid(cell) => object["solid"] = json!(cell.to_array()),
        Fix::Empty(cell) => object["empty"] = json!(cell.to_array()),
        Fix::Tiles(tiles) => {
            object["tiles"] = json!(vec![json!({}); tiles.len()]);
            for (index, tile) in tiles.iter().enumerate() {
                add_fix(&mut object["tiles"][index], tile);
            }
        }
    }
}

/// Writes `tape` in the form in which a user types a replay. Each line is a number of ticks and the buttons held for
/// them: `12,R,J` is right and jump for 12 ticks.
fn as_replay_lines(tape: &Tape<Buttons>) -> String {
    let mut lines = Vec::new();
    for (buttons, ticks) in tape.runs() {
        lines.push(if buttons == Buttons::NONE { ticks.to_string() } else { format!("{ticks},{buttons}") });
    }
    lines.join("\n")
}
