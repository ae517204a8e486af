//! What the player sees of joined rooms, what may attack from them, and where the player is after they are edited.

use std::sync::Arc;

use boxhop::engine::{Key, Rect, Viewport};
use boxhop::format::LevelName;
use boxhop::format::saves::Preferences;
use boxhop::glam::{IVec2, Vec2, ivec2};
use boxhop::rules::{Area, Level, TILE};
use boxhop::screens::{App, AppEvent};
use boxhop::show::ViewState;
use boxhop::{GameState, Story, step_with};

use crate::common::player::Player;
use crate::common::rooms::{Room, joined};

/// The size of a room that fills one screen, in cells.
const SCREEN_COLUMNS: usize = 40;
const SCREEN_ROWS: usize = 22;

/// Returns the rows of a room of one screen that has a floor, with `glyph` standing on it in `column`.
fn screen_with(glyph: char, column: usize) -> String {
    let empty_row = ".".repeat(SCREEN_COLUMNS) + " ";
    let left = ".".repeat(column);
    let right = ".".repeat(SCREEN_COLUMNS - column - 1);
    format!("{}{left}{glyph}{right} {}", empty_row.repeat(SCREEN_ROWS - 2), "#".repeat(SCREEN_COLUMNS))
}

/// Plays `inputs` in two rooms that lie side by side. The glyph `p` stands for `kind`, which is a value in a legend.
fn play_two_rooms(kind: &str, left: &str, right: &str, inputs: &str) -> Story {
    let settings = format!("rooms = 'joined'\n[tuning]\ndash = true\n[legend]\n'class:Boots' = {kind}");
    let level = joined(&settings, &[("Left", [0, 0], left), ("Right", [SCREEN_COLUMNS as i32, 0], right)]);
    boxhop::play(&GameState::new(level), inputs).unwrap()
}

/// Returns the part of the level, in pixels, that the window shows at each tick of `story`.
fn visible_rects(story: &Story) -> Vec<Rect> {
    let mut view = ViewState::new(&story.states[0]);
    let mut rects = Vec::new();
    for state in &story.states {
        view.update(state, &[]);
        rects.push(view.transform(state, Viewport::WINDOW, 1.0).visible_rect());
    }
    rects
}

#[test]
fn a_sentry_or_a_swarm_attacks_only_from_the_room_in_view() {
    for kind in ["'sentry'", "'swarm'"] {
        let deaths = |inputs| play_two_rooms(kind, &screen_with('@', 37), &screen_with('p', 4), inputs).count("death");
        assert_eq!(deaths("300"), 0, "{kind} attacked a player who stayed in the next room");
        assert_eq!(deaths("16,R 70"), 1, "{kind} spared a player who came in");
    }
}

#[test]
fn a_shot_does_not_follow_the_player_out_of_its_room() {
    let sentry = "{ kind = 'sentry', speed = 4, range = 20 }";
    let fled = play_two_rooms(sentry, &screen_with('@', 37), &screen_with('p', 6), "16,R 50 14,L 200");
    assert_eq!((fled.count("shot"), fled.count("death")), (1, 0));
}

/// Returns the centre, in pixels, of the level's walker or saw. If it has neither, it returns that of the spikes in
/// `column` of the right-hand room.
fn centre_of_danger(state: &GameState, column: usize) -> Vec2 {
    let spikes = Area::of_cell(ivec2((SCREEN_COLUMNS + column) as i32, SCREEN_ROWS as i32 - 2));
    let enemy = state.of_kind("walker").chain(state.of_kind("saw")).next();
    enemy.map_or(spikes, |enemy| enemy.body()).rect().centre()
}

#[test]
fn what_kills_the_player_just_inside_a_room_has_been_on_the_screen_for_three_tenths_of_a_second() {
    let walker = "{ kind = 'walker', facing = 'left' }";
    let saw = "{ kind = 'saw', to = [-9, 0], period = 2 }";
    let running_dashing_and_waiting = [(30, "120,R"), (24, "65,R 1,R,X 60,R"), (39, "400")];
    for (kind, glyph) in [(walker, 'p'), (saw, 'p'), (walker, '^')] {
        for column in [1, 2, 4, 7] {
            for (start, inputs) in running_dashing_and_waiting {
                let case = format!("{kind} {glyph} {column} {inputs}");
                let run = play_two_rooms(kind, &screen_with('@', start), &screen_with(glyph, column), inputs);
                let Some(&death_tick) = run.ticks_of("death").first() else {
                    assert!(glyph == '^' && start == 39, "only waiting beside spikes is safe: {case}");
                    continue;
                };
                let before_death = run.states.iter().zip(visible_rects(&run)).take(death_tick as usize);
                let ticks_seen =
                    before_death.filter(|(state, rect)| rect.contains(centre_of_danger(state, column))).count();
                // An enemy that is close from the start may arrive sooner than any camera could show it.
                assert!(ticks_seen >= 18 || death_tick < 24, "{case}: {ticks_seen} ticks");
            }
        }
    }
}

/// Plays `inputs` with the player on a plank, three tiles under a hole in the floor of the room above.
fn play_under_a_hole(tuning: &str, inputs: &str) -> Story {
    let row = |middle: &str, sides: &str| format!("{0}{middle}{0} ", sides.repeat(18));
    let air = row("....", ".");
    let floor_with_hole = row("....", "#");
    let upper = air.repeat(21) + &floor_with_hole;
    let lower = [floor_with_hole, air.clone(), row("...@", "."), row("====", "."), air.repeat(17), row("####", "#")];
    let settings = format!("rooms = 'joined'\n[tuning]\n{tuning}");
    let level = joined(&settings, &[("Low", [0, SCREEN_ROWS as i32], &lower.concat()), ("High", [0, 0], &upper)]);
    boxhop::play(&GameState::new(level), inputs).unwrap()
}

#[test]
fn a_jump_into_the_room_above_and_back_leaves_the_view_where_it_is_with_the_player_in_it() {
    let jumped = play_under_a_hole("", "30 30,J 60");
    assert!(jumped.states.iter().any(|state| state.guy().body().max.y < SCREEN_ROWS as i32 * TILE));
    let rects = visible_rects(&jumped);
    for (state, rect) in jumped.states.iter().zip(&rects) {
        assert!((rect.min.y - rects[0].min.y).abs() < 48.0, "tick {}: {rect:?}", state.tick());
        assert!(rect.contains(state.guy().body().rect().min), "tick {}", state.tick());
    }
}

#[test]
fn the_view_changes_rooms_when_the_player_lands_in_another_or_is_well_inside_it() {
    let shows_upper_room = |state: &GameState| state.room_in_view().unwrap().min.y == 0;

    let landed = play_under_a_hole("jump_height = 4.5", "30 16,J 20,R,J 40");
    let tick_of_change = landed.states.iter().position(shows_upper_room).unwrap();
    assert!(!landed.states[tick_of_change - 1].guy().grounded);
    assert!(landed.states[tick_of_change].guy().grounded);
    assert!(visible_rects(&landed).last().unwrap().min.y <= 0.0);

    let high_jump = play_under_a_hole("jump_height = 9\njump_time = 0.6", "30 40,J 90");
    assert!(shows_upper_room(&high_jump.states[66]));
    assert!(!shows_upper_room(high_jump.end()));
}

/// What became of a run when its level was edited.
#[derive(Debug, PartialEq)]
struct AfterEdit {
    /// The length of the run that goes on. It is 0 if the run had to start again.
    ticks: u32,
    /// How many columns and rows the player was moved by.
    shift: IVec2,
}

/// The number of ticks that the player runs for before the level is edited.
const TICKS_BEFORE_EDIT: u32 = 50;

/// Returns the outcome in which the whole run is kept, and the player is moved by these many `columns` and `rows`.
fn run_kept(columns: i32, rows: i32) -> AfterEdit {
    AfterEdit { ticks: TICKS_BEFORE_EDIT, shift: ivec2(columns, rows) }
}

/// Returns the state that the recorded inputs of the player's present run lead to.
fn replayed_state(player: &mut Player) -> GameState {
    let recording = player.model().recording().unwrap();
    recording.tape.inputs().fold(recording.start, |state, buttons| step_with(&state, buttons))
}

/// Has the player run right in the level `before`, and then reloads it as `after`.
fn edit_during_run(before: Arc<Level>, after: Arc<Level>) -> AfterEdit {
    let app = App::for_level(Preferences::default(), LevelName::new("mine"), before, None);
    let mut player = Player { model: Some(app) };
    let old = replayed_state(player.hold(Key::Right, TICKS_BEFORE_EDIT));
    player.model().handle_event(AppEvent::LevelReloaded(Ok(after)));
    let new = replayed_state(&mut player);

    let moved = new.guy().position - old.guy().position;
    assert_eq!(moved % TILE, IVec2::ZERO);
    AfterEdit { ticks: new.tick(), shift: moved / TILE }
}

#[test]
fn the_player_keeps_their_place_and_their_run_when_rooms_are_added_removed_or_resized() {
    let hall = ("Hall", [0, 0], "........ ........ .@...... ########");
    let yard = ("Yard", [8, 0], "........ ........ ......G. ########");
    let porch = ("Porch", [-8, 0], "........ ........ ........ ########");
    let loft = ("Loft", [-4, -2], ".... .... .... ####");
    let taller_yard = ("Yard", [8, -2], "........ ........ ........ ........ ......G. ########");
    let edit = |before: &[Room], after: &[Room]| {
        edit_during_run(joined("rooms = 'joined'", before), joined("rooms = 'joined'", after))
    };

    assert_eq!(edit(&[hall, yard], &[hall, yard, porch]), run_kept(8, 0));
    assert_eq!(edit(&[hall, yard, porch], &[hall, yard]), run_kept(-8, 0));
    assert_eq!(edit(&[hall, yard], &[loft, hall, yard]), run_kept(4, 2));
    assert_eq!(edit(&[hall, yard, loft], &[hall, taller_yard, loft]), run_kept(0, 0));
    assert_eq!(edit(&[hall], &[hall, porch]), run_kept(8, 0));

    // A new wall on the way there ends the run, but the player stays in the same place.
    let walled_hall = ("Hall", [0, 0], "........ ........ .@..#... ########");
    assert_eq!(edit(&[hall, yard], &[walled_hall, yard, porch]), AfterEdit { ticks: 0, shift: ivec2(8, 0) });
}

#[test]
fn the_player_keeps_their_place_and_their_run_when_rows_and_columns_are_added_before_a_text_level() {
    let level = |text| boxhop::start(text).unwrap().level().clone();
    let before = level(".@...........G\n##############");
    let after = level("...\n...\n....@...........G\n#################");
    assert_eq!(edit_during_run(before, after), run_kept(3, 2));
}
