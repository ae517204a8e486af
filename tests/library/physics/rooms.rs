//! What the player sees of joined rooms, what may attack from them, and where he is after they are edited.

use std::sync::Arc;

use boxhop::engine::{Key, Rect, Viewport};
use boxhop::format::LevelName;
use boxhop::format::saves::Preferences;
use boxhop::glam::IVec2;
use boxhop::rules::{Level, TILE};
use boxhop::screens::{App, AppEvent};
use boxhop::show::ViewState;
use boxhop::{GameState, Story, step_with};

use crate::common::player::Player;
use crate::common::rooms::joined;

/// A room of one screen, 40 x 22, with a floor, and `things` on it from the `column` given.
fn screen(column: usize, things: &str) -> String {
    let air = format!("{} ", ".".repeat(40)).repeat(20);
    format!("{air}{:.<40} {}", ".".repeat(column) + things, "#".repeat(40))
}

/// Two such rooms side by side, in which `p` is of the kind given.
fn pair(kind: &str, left: &str, right: &str, inputs: &str) -> Story {
    let settings = format!("rooms = 'joined'\n[tuning]\ndash = true\n[legend]\n'class:Boots' = {kind}");
    let level = joined(&settings, &[("Left", [0, 0], left), ("Right", [40, 0], right)]);
    boxhop::play(&GameState::new(level), inputs).unwrap()
}

/// What the window shows of the level at each tick.
fn views(story: &Story) -> Vec<Rect> {
    let mut stage = ViewState::new(&story.states[0]);
    let view = |state: &GameState| {
        stage.update(state, &[]);
        stage.transform(state, Viewport::WINDOW, 1.0).visible_rect()
    };
    story.states.iter().map(view).collect()
}

#[test]
fn a_sentry_or_a_swarm_attacks_only_from_the_room_in_view() {
    for kind in ["'sentry'", "'swarm'"] {
        let deaths = |inputs| pair(kind, &screen(37, "@"), &screen(4, "p"), inputs).count("death");
        assert_eq!([deaths("300"), deaths("16,R 70")], [0, 1], "{kind}");
    }
}

#[test]
fn a_shot_doesnt_follow_the_player_out_of_its_room() {
    let sentry = "{ kind = 'sentry', speed = 4, range = 20 }";
    let fled = pair(sentry, &screen(37, "@"), &screen(6, "p"), "16,R 50 14,L 200");
    assert_eq!((fled.count("shot"), fled.count("death")), (1, 0));
}

#[test]
fn what_kills_the_player_near_a_seam_has_been_on_the_screen_for_three_tenths_of_a_second() {
    let walker = "{ kind = 'walker', facing = 'left' }";
    let saw = "{ kind = 'saw', to = [-9, 0], period = 2 }";
    let runs = [(30, "120,R"), (24, "65,R 1,R,X 60,R"), (39, "400")];
    for (kind, glyph) in [(walker, "p"), (saw, "p"), (walker, "^")] {
        for (column, (start, inputs)) in [1, 2, 4, 7].into_iter().flat_map(|column| runs.map(|run| (column, run))) {
            let run = pair(kind, &screen(start, "@"), &screen(column, glyph), inputs);
            let Some(&death) = run.ticks_of("death").first() else {
                assert!(glyph == "^" && start == 39, "{kind} {column} {inputs}");
                continue;
            };
            let danger = |state: &GameState| match state.of_kind("walker").chain(state.of_kind("saw")).next() {
                Some(enemy) => enemy.body().rect(),
                None => Rect::new(16.0 * (40 + column) as f32, 320.0, 16.0, 16.0),
            };
            let seen = run.states.iter().zip(views(&run)).take(death as usize);
            let ticks = seen.filter(|(state, view)| view.contains(danger(state).centre())).count();
            // One that is there from the start may come sooner than any camera could show it.
            assert!(ticks >= 18 || death < 24, "{kind} {glyph} {column} {inputs}: {ticks} ticks");
        }
    }
}

/// The player stands on a plank three tiles under a hole in the floor of the room above.
fn under_a_hole(tuning: &str, inputs: &str) -> Story {
    let row = |middle: &str, sides: &str| format!("{0}{middle}{0} ", sides.repeat(18));
    let air = row("....", ".");
    let high = air.repeat(21) + &row("....", "#");
    let low = [row("....", "#"), air.clone(), row("...@", "."), row("====", "."), air.repeat(17), row("####", "#")];
    let settings = format!("rooms = 'joined'\n[tuning]\n{tuning}");
    let level = joined(&settings, &[("Low", [0, 22], &low.concat()), ("High", [0, 0], &high)]);
    boxhop::play(&GameState::new(level), inputs).unwrap()
}

#[test]
fn a_jump_into_the_room_above_and_back_keeps_the_view_and_the_player_in_it() {
    let jumped = under_a_hole("", "30 30,J 60");
    assert!(jumped.states.iter().any(|state| state.guy().body().max.y < 22 * TILE));
    let views = views(&jumped);
    for (state, view) in jumped.states.iter().zip(&views) {
        assert!((view.min.y - views[0].min.y).abs() < 48.0, "tick {}: {view:?}", state.tick());
        assert!(view.contains(state.guy().body().rect().min), "tick {}", state.tick());
    }
}

#[test]
fn the_view_changes_rooms_when_the_player_lands_there_or_is_well_inside() {
    let is_in_the_high_room = |state: &GameState| state.room_in_view().unwrap().min.y == 0;
    let landed = under_a_hole("jump_height = 4.5", "30 16,J 20,R,J 40");
    let change = landed.states.iter().position(is_in_the_high_room).unwrap();
    assert!(landed.states[change].guy().grounded && !landed.states[change - 1].guy().grounded);
    assert!(views(&landed).last().unwrap().min.y <= 0.0);

    let high_jump = under_a_hole("jump_height = 9\njump_time = 0.6", "30 40,J 90");
    assert!(is_in_the_high_room(&high_jump.states[66]) && !is_in_the_high_room(high_jump.end()));
}

/// The player runs right in `before`, and then the level is saved as `after`. Gives the ticks of the run that goes on,
/// and how many cells he has moved by.
fn after_a_save(before: Arc<Level>, after: Arc<Level>) -> (u32, IVec2) {
    let mut player =
        Player { model: Some(App::for_level(Preferences::default(), LevelName::new("mine"), before, None)) };
    let state = |player: &mut Player| {
        let recording = player.model().recording().unwrap();
        recording.tape.inputs().fold(recording.start, |state, buttons| step_with(&state, buttons))
    };
    let old = state(player.hold(Key::Right, 50));
    player.model().handle_event(AppEvent::LevelReloaded(Ok(after)));
    let new = state(&mut player);
    let moved = new.guy().position - old.guy().position;
    assert_eq!(moved % TILE, IVec2::ZERO);
    (new.tick(), moved / TILE)
}

#[test]
fn the_player_keeps_his_place_and_his_run_when_rooms_are_added_moved_or_resized() {
    let plain = "........ ........ ........ ########";
    let hall = ("Hall", [0, 0], "........ ........ .@...... ########");
    let yard = ("Yard", [8, 0], "........ ........ ......G. ########");
    let porch = ("Porch", [-8, 0], plain);
    let loft = ("Loft", [-4, -2], ".... .... .... ####");
    let taller_yard = ("Yard", [8, -2], "........ ........ ........ ........ ......G. ########");
    let level = |rooms: &[_]| joined("rooms = 'joined'", rooms);

    assert_eq!(after_a_save(level(&[hall, yard]), level(&[hall, yard, porch])), (50, IVec2::new(8, 0)));
    assert_eq!(after_a_save(level(&[hall, yard, porch]), level(&[hall, yard])), (50, IVec2::new(-8, 0)));
    assert_eq!(after_a_save(level(&[hall, yard]), level(&[loft, hall, yard])), (50, IVec2::new(4, 2)));
    assert_eq!(after_a_save(level(&[hall, yard, loft]), level(&[hall, taller_yard, loft])), (50, IVec2::ZERO));
    assert_eq!(after_a_save(level(&[hall]), level(&[hall, porch])), (50, IVec2::new(8, 0)));

    // A new wall on his way ends the run, but he stays where he was.
    let walled_hall = ("Hall", [0, 0], "........ ........ .@..#... ########");
    assert_eq!(after_a_save(level(&[hall, yard]), level(&[walled_hall, yard, porch])), (0, IVec2::new(8, 0)));
}

#[test]
fn he_keeps_them_too_when_rows_and_columns_are_put_before_a_text_level() {
    let level = |text| boxhop::start(text).unwrap().level().clone();
    let before = level(".@...........G\n##############");
    let after = level("...\n...\n....@...........G\n#################");
    assert_eq!(after_a_save(before, after), (50, IVec2::new(3, 2)));
}
