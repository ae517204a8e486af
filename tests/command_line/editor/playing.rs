//! Playing in the editor, the trail, and the jump arc.

use boxhop::editor::egui::{Key, Modifiers, PointerButton};
use boxhop::engine::Key::{Right, Space};
use boxhop::rules::{Status, cell_of};

use super::ROOM;
use super::designer::Designer;

/// The key is behind the start, so a player who only runs to the right is stopped by the door.
const LOCKED: &str =
    "+++\n[legend]\nK = 'key'\nD = { kind = 'door', size = [1, 2] }\n+++\n.........D..\nK..@.......G\n############\n";

fn column_of_player(designer: &Designer) -> i32 {
    cell_of(designer.editor.state_in_play().expect("the level is in play").guy().body().centre()).x
}

fn has_won(designer: &Designer) -> bool {
    designer.editor.state_in_play().is_some_and(|state| state.status() == Status::Won)
}

#[test]
fn a_tile_takes_two_steps_to_try_and_tab_comes_back() {
    let mut designer = Designer::with_level(ROOM);
    designer.drag(&[[4, 4]]).press(Key::Tab).hold(&[Right], 90);
    assert_eq!(column_of_player(&designer), 3);
    assert!(designer.press(Key::Tab).editor.state_in_play().is_none());
    assert!(has_won(designer.undo().press(Key::Tab).hold(&[Right], 120).sees("You won!")));
}

#[test]
fn play_starts_at_the_pointer_and_with_the_keys_that_are_picked() {
    let mut designer = Designer::with_level(LOCKED);
    designer.point_at_cell([7, 1]).press_with(Modifiers::SHIFT, Key::Tab);
    assert_eq!(column_of_player(&designer), 7);
    assert!(!has_won(designer.hold(&[Right], 90)));
    designer.press(Key::Tab).click("From the start").click("the key at [0, 1]").press(Key::Escape);
    assert!(has_won(designer.press(Key::Tab).hold(&[Right], 120)));
    assert!(designer.editor.unsaved_files().is_empty());
}

#[test]
fn a_win_that_began_with_help_proves_nothing() {
    let mut designer = Designer::with_level("...#....\n@..#...G\n########\n");
    designer.waits_for("Can't be won").point_at_cell([5, 1]).press_with(Modifiers::SHIFT, Key::Tab);
    assert!(has_won(designer.hold(&[Right], 60)));
    designer.press(Key::Tab).waits_for("Can't be won");

    // The key is walled off.
    let mut designer = Designer::with_level(LOCKED.replace("K..@", "K#.@").replace(".........D", "##.......D"));
    designer.click("From the start").click("the key at [0, 1]").press(Key::Escape);
    assert!(has_won(designer.press(Key::Tab).hold(&[Right], 120)));
    designer.press(Key::Tab).waits_for("Can't be won");
}

#[test]
fn the_trail_stays_while_painting_follows_the_tuning_and_can_be_scrubbed() {
    let mut designer = Designer::with_level(ROOM);
    let sky = |designer: &mut Designer| designer.point_at("Save").pixels_of_cells([0, 0], [6, 3]);
    let without_trail = sky(&mut designer);
    designer.press(Key::Tab).hold(&[Right, Space], 45).press(Key::Tab);
    let with_trail = sky(&mut designer);
    assert_ne!(with_trail, without_trail);
    assert_eq!(sky(designer.drag(&[[9, 0]])), with_trail);
    assert_ne!(sky(designer.type_in("Jump height value", "1.5")), with_trail);
    assert_eq!(sky(designer.undo()), with_trail);

    let timeline = designer.area_of("Timeline");
    designer.drag_through(PointerButton::Primary, &[timeline.center(), timeline.right_center()]);
    assert!(column_of_player(designer.click("Play on from this moment")) >= 4);
    designer.press(Key::Tab).click("Clear the trail");
    assert_eq!(sky(&mut designer), without_trail);
}

#[test]
fn a_pinned_jump_is_redrawn_as_the_jump_is_tuned() {
    let mut designer = Designer::with_level(ROOM);
    let sky = |designer: &mut Designer| designer.point_at("Save").pixels_of_cells([3, 0], [9, 2]);
    let without_arc = sky(&mut designer);
    assert_ne!(sky(designer.press(Key::J).drag(&[[2, 3], [3, 3]])), without_arc);
    // So low a jump stays below the rows that are looked at.
    assert_eq!(sky(designer.type_in("Jump height value", "1")), without_arc);
}
