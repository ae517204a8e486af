//! The sliders, the ranges under them, and the presets.

use boxhop::check::{Options, Verdict, check};
use boxhop::editor::egui::{Key, PointerButton};
use boxhop::engine::Key::Right;
use boxhop::format::built_in_levels;
use boxhop::rules::{Status, TuningSpec};

use super::ROOM;
use super::designer::Designer;

/// A wall of four tiles stands between the start and the goal.
const WALL: &str = "........\n........\n........\n....#...\n....#...\n....#...\n@...#..G\n########\n";

/// Returns the first stretch of values that follows `words` in the help under the sliders.
#[track_caller]
fn stretch_after(designer: &Designer, words: &str) -> [f64; 2] {
    let text = designer.text();
    let rest: Vec<&str> = text.split_once(words).expect(words).1.split_whitespace().collect();
    let number = |word: &str| word.trim_end_matches(['.', ',']).parse().unwrap();
    [number(rest[0]), number(rest[if rest[1] == "to" { 2 } else { 0 }])]
}

#[test]
fn every_setting_has_a_row_with_its_help() {
    let mut designer = Designer::with_level(ROOM);
    for info in boxhop::kinds::built_in().setting_table(&TuningSpec::default()) {
        let mut name = info.name.replace('_', " ");
        name[..1].make_ascii_uppercase();
        let row = [format!("{name} value"), format!("{name}: ")].into_iter().find(|row| designer.text().contains(row));
        designer.point_at(&row.expect(&name)).sees(info.help);
    }
}

#[test]
fn a_drag_of_a_slider_is_one_step_and_takes_effect_during_play() {
    let mut designer = Designer::with_level(WALL);
    designer.press(Key::Tab).hold(&[Right], 10);
    let position = designer.wait(30).editor.state_in_play().unwrap().guy().position;
    let slider = designer.area_of("Jump height");
    designer.drag_through(PointerButton::Primary, &[slider.left_center().lerp(slider.center(), 0.5), slider.center()]);
    assert_eq!(designer.editor.state_in_play().unwrap().guy().position, position);
    designer.hold(&[Right, boxhop::engine::Key::Space], 150);
    assert_eq!(designer.editor.state_in_play().unwrap().status(), Status::Won);
    assert!(designer.saved_text().starts_with("+++\n[tuning]\njump_height = "));
    assert_eq!(designer.undo().saved_text(), WALL);
}

#[test]
fn a_sliders_range_agrees_with_check_at_its_ends() {
    let mut designer = Designer::with_level(WALL);
    designer.point_at("Jump height").finish_searches();
    let [_, highest_lost] = stretch_after(&designer, "Impossible at ");
    let [lowest_won, _] = stretch_after(&designer, "can be won at ");
    assert!(lowest_won - highest_lost <= 0.75, "{highest_lost} and {lowest_won} are far apart");
    let verdict_at = |height: f64| {
        let start = boxhop::start(&format!("+++\n[tuning]\njump_height = {height}\n+++\n{WALL}")).unwrap();
        check(&start, &Options::states(500_000)).unwrap().verdict
    };
    assert_eq!(verdict_at(highest_lost), Verdict::Unbeatable);
    assert!(matches!(verdict_at(lowest_won), Verdict::Beatable(_)));

    // What was known of the old level must not be shown for the new one.
    designer.drag(&[[4, 0], [4, 2]]).point_at("Jump height");
    assert!(!designer.text().contains("can be won at"));
}

#[test]
fn a_slider_shows_where_the_levels_needs_hold() {
    let level = WALL.replace("@...#", "@.S.#");
    let mut designer = Designer::with_level(format!("+++\nneeds = ['spring']\nlegend.S = 'spring'\n+++\n{level}"));
    designer.point_at("Jump height").finish_searches();
    // A jump of four tiles clears the wall without the spring.
    assert!((3.0..4.0).contains(&stretch_after(&designer, "Needs hold at ")[1]));
    assert!((4.0..4.5).contains(&stretch_after(&designer, "Needs can be skipped at ")[0]));
}

#[test]
fn a_preset_gives_the_moves_of_its_built_in_level_and_default_takes_them_away() {
    let mut designer = Designer::with_level(format!("+++\n[tuning]\nhealth = 3\n+++\n{ROOM}"));
    let default_level = designer.level();
    for (button, name) in [("Heavy", "heavy"), ("Tight", "tight"), ("Floaty", "floaty")] {
        let (_, text) = built_in_levels().iter().find(|(known, _)| *known == name).unwrap();
        let wanted = boxhop::start(text).unwrap().level().spec().tuning.clone();
        let given = designer.click(button).level().spec().tuning.clone();
        assert_eq!((given.jump_height, given.wall_jump), (wanted.jump_height, wanted.wall_jump), "{name}");
    }
    assert!(designer.click("Default").level().settings() == default_level.settings());
}
