//! The guide to playtesting shows what the commands really print.

use super::page;
use crate::common::Home;

/// Returns one side of a `diff` block: its lines without their first character, leaving out those that begin with
/// `other_side`.
fn side_of_diff(diff: &str, other_side: char) -> String {
    let lines: Vec<&str> = diff.lines().filter(|line| !line.starts_with(other_side)).map(|line| &line[1..]).collect();
    lines.join("\n")
}

#[test]
fn following_the_playtesting_guide_gives_the_reports_that_it_shows() {
    let home = Home::new();
    let mut level = String::new();
    let mut report_count = 0;
    for block in page("docs/guide/playtesting.md").split("```") {
        match block.split_once('\n') {
            Some(("level", text)) => level = text.into(),
            Some(("diff", diff)) => level = level.replacen(&side_of_diff(diff, '+'), &side_of_diff(diff, '-'), 1),
            Some(("console", session)) => {
                let (command, report) = session.strip_prefix("$ boxhop ").unwrap().split_once('\n').unwrap();
                home.write("mine.txt", &level);
                assert_eq!(home.run(&format!("{command} --budget 600")).out, report);
                report_count += 1;
            }
            _ => {}
        }
    }
    assert_eq!(report_count, 3);
}
