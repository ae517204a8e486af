//! The verdict and the findings, and the buttons that mend them.

use boxhop::editor::egui::Key;

use super::ROOM;
use super::designer::Designer;

/// The player can jump over the pit, but can't climb out of it.
const PIT: &str = "\
..........
..........
..........
@........G
####..####
####..####
####..####
####..####
####..####
##########
";

#[test]
fn the_verdict_follows_each_stroke_and_is_never_that_of_an_older_level() {
    let mut designer = Designer::with_level(ROOM);
    designer.waits_for("Can be won").drag(&[[6, 0], [6, 4]]).sees("Checking").waits_for("Can't be won");
    designer.undo().sees("Checking").waits_for("Can be won");
}

#[test]
fn a_soft_lock_is_listed_below_the_level_played_at_a_click_and_mended_with_another() {
    for (button, tile) in [("Add a ladder", 'H'), ("Add spikes", '^')] {
        let mut designer = Designer::with_level(PIT);
        designer.waits_for("The player can get stuck");
        assert!(designer.area_of("Soft lock").top() > designer.point_of([0, 10]).y);
        designer.click("Soft lock").sees("Stop showing this run").sees("Pause");
        designer.click(button).waits_for("No soft locks or other mistakes were found");
        assert!(designer.saved_text().contains(tile));
    }
}

#[test]
fn a_level_that_cannot_be_won_is_fixed_with_one_click() {
    let mut designer = Designer::with_level("........\n........\n....#...\n....#...\n....#...\n@...#..G\n########\n");
    designer.waits_for("Change 1 tile").click("Change 1 tile").waits_for("Can be won");
}

#[test]
fn a_warning_that_is_meant_goes_and_stays_gone() {
    let mut designer = Designer::with_level(format!("o\n.\n{ROOM}"));
    designer.waits_for("It's meant").click("It's meant").waits_for("No soft locks or other mistakes were found");
    assert!(designer.saved_text().contains("optional = [\"coin\"]"));
}

#[test]
fn a_level_with_no_goal_shows_where_the_player_can_get() {
    let mut designer = Designer::with_level("....#...\n@...#...\n########\n");
    let greenness = |designer: &Designer, cell: [i32; 2]| {
        let pixels = designer.pixels_of_cells(cell, cell);
        pixels.iter().map(|pixel| i32::from(pixel.0[1])).sum::<i32>() / pixels.len() as i32
    };
    designer.sees("No goal yet").finish_searches();
    assert!(greenness(&designer, [2, 1]) > greenness(&designer, [6, 1]) + 20);
    designer.press(Key::F2);
    assert!(greenness(&designer, [2, 1]).abs_diff(greenness(&designer, [6, 1])) < 20);
}
