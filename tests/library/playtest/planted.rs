//! The playtester finds the one mistake in each level of `tests/fixtures/planted`, and nothing in its mended twin.
//!
//! A level's header says what the mistake is, which finding should report it, and round which cells. The levels and these
//! labels were written by a model that had not seen the playtester's code.

use std::path::{Path, PathBuf};

use boxhop::check::Verdict;
use boxhop::check::playtest::{Playtest, Slack};
use boxhop::glam::ivec2;

use super::{descriptions, playtest_within};

/// A level with a window this narrow counts as too tight.
const TIGHT_TICKS: u32 = 6;

fn playtest_file(path: &Path) -> Playtest {
    playtest_within(&boxhop::start(&std::fs::read_to_string(path).unwrap()).unwrap(), 1_200_000)
}

/// Returns the text after `# FIELD: ` in the header of the level at `path`.
fn header_field(path: &Path, field: &str) -> String {
    let text = std::fs::read_to_string(path).unwrap();
    text.lines().find_map(|line| line.strip_prefix(&format!("# {field}: "))).unwrap().to_owned()
}

/// Returns the paths of the levels that have a mistake, or else of their twins.
fn planted_levels(are_twins: bool) -> Vec<PathBuf> {
    let paths = std::fs::read_dir("tests/fixtures/planted").unwrap().map(|entry| entry.unwrap().path());
    let levels: Vec<PathBuf> =
        paths.filter(|path| path.to_string_lossy().ends_with(".clean.txt") == are_twins).collect();
    assert_eq!(levels.len(), 40);
    levels
}

#[test]
fn every_planted_mistake_is_found_near_where_it_is() {
    let mut missed = Vec::new();
    for path in planted_levels(false) {
        let found = playtest_file(&path);
        let cells = match header_field(&path, "Finding").as_str() {
            "tight" => Vec::from_iter(found.slack.and_then(|slack| match slack {
                Slack::Tight(..=TIGHT_TICKS, cell) => Some(cell),
                _ => None,
            })),
            "unbeatable" => Vec::from_iter(found.report.cell.filter(|_| found.report.verdict == Verdict::Unbeatable)),
            kind => found.findings.iter().filter(|it| it.kind.name() == kind).map(|it| it.cell).collect(),
        };
        let near: Vec<i32> = header_field(&path, "Near").split(' ').map(|number| number.parse().unwrap()).collect();
        let (min, max) = (ivec2(near[0], near[1]), ivec2(near[2], near[3]));
        if !cells.iter().any(|&cell| cell.clamp(min, max) == cell) {
            missed.push(format!("{}: {:?} {:?}", path.display(), descriptions(&found), found.slack));
        }
    }
    assert!(missed.is_empty(), "{missed:#?}");
}

#[test]
fn no_mended_twin_has_a_finding_or_a_tight_timing() {
    for path in planted_levels(true) {
        let found = playtest_file(&path);
        let is_clean = found.complete && found.report.tape().is_some() && found.findings.is_empty();
        assert!(is_clean, "{}: {:?} {:?}", path.display(), descriptions(&found), found.unfinished);
        assert!(!matches!(found.slack, Some(Slack::Tight(..=TIGHT_TICKS, _))), "{}: {:?}", path.display(), found.slack);
    }
}
