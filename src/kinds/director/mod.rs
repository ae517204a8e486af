//! A director: an invisible entity that plays a script from the level's file, as a cutscene or a tutorial.
//!
//! A script is divided into beats, each of which ends with a `wait`. The director's only state is which beat it has reached,
//! and when that began.

mod script;

use std::sync::Arc;

use glam::IVec2;

use crate::rules::{Aid, Area, Entity, Horizon, Kind, Mail, Mode, Part, Pen, Placement, Problem, Scene};
use script::{Beat, BeatEnd};
pub use script::{ScriptError, ScriptMistake};

/// The mode of a director whose room the player hasn't entered yet. While its script runs, it is in [`Mode::IDLE`].
const WAITING: Mode = Mode::new("waiting");
const DONE: Mode = Mode::new("done");
/// The index of the memo that holds the index of the current beat.
const BEAT_MEMO: usize = 0;

/// Returns the `director` kind.
pub fn kind() -> Kind {
    Kind::new("director", &["script"], build_director)
        .describe("Runs a script, for a cutscene or a tutorial. The player can't see it.")
        .help("script", "The commands to run, one on each line, such as `say Hello`, `wait 2` and `steer right`.")
}

/// Builds a director, an invisible entity that plays a script from the level's file as a cutscene or a tutorial. In a
/// level of several rooms, it waits for the player to enter its own.
///
/// The script is parsed into beats. A beat is what is said, held and looked at until the next `wait` is over.
fn build_director(place: &Placement) -> Result<Part, Problem> {
    let beats: Arc<[Beat]> = script::parse(place)?.into();
    let room = place.terrain.room_around(place.area().standing_cell());
    let starts_at_once = is_in_room(&place.guy, room) || place.terrain.rooms().is_empty();
    let director = Entity { mode: if starts_at_once { Mode::IDLE } else { WAITING }, ..Entity::new(place.area()) };

    let update = {
        let beats = beats.clone();
        move |director: Entity, scene: &mut Scene| update_director(director, &beats, room, scene)
    };
    let draw = {
        let beats = beats.clone();
        move |director: &Entity, pen: &mut Pen| draw_speech(director, &beats, pen)
    };
    let focus = {
        let beats = beats.clone();
        move |director: &Entity| current_beat(director, &beats)?.camera
    };
    // Tells the level checker for how long the director's timer matters: only until a timed wait is over.
    let horizon = {
        let beats = beats.clone();
        move |director: &Entity| match current_beat(director, &beats).map(|beat| beat.end) {
            Some(BeatEnd::AfterTicks(ticks)) => Horizon::Until(ticks),
            _ => Horizon::Until(0),
        }
    };
    let part = Part::new(director, update, draw)
        .dozes([DONE; 2], Area::default())
        .aid(Aid::Nothing)
        .harmless()
        .meets_only_the_guy()
        .outlasts_death(|director| director.mode == DONE)
        .focus(focus)
        .mode_horizon(horizon);

    // A script that never steers only shows words and moves the camera, so it can't affect the run.
    if beats.iter().all(|beat| beat.steer.is_none()) {
        return Ok(part.bystander());
    }
    Ok(part.script().cutscene(move |director| current_beat(director, &beats).is_some_and(Beat::is_cutscene)))
}

/// Returns whether the centre of the player's body is inside `room`.
fn is_in_room(guy: &Entity, room: Area) -> bool {
    room.contains(Area::new(guy.body().centre(), IVec2::ONE))
}

/// Returns the beat, or step of its script, that `director` is playing. Returns `None` if the script hasn't started or
/// has finished.
fn current_beat<'a>(director: &Entity, beats: &'a [Beat]) -> Option<&'a Beat> {
    if director.mode == WAITING { None } else { beats.get(director.memo[BEAT_MEMO] as usize) }
}

/// Steps a director, the entity that plays a cutscene's script, by one tick. The script starts when the player is in
/// `room`.
///
/// `beats` are the script's steps, each of which ends with a wait. The director holds buttons for the player if the
/// current beat says so, and moves on to the next beat when the wait is over.
#[inline]
fn update_director(mut director: Entity, beats: &[Beat], room: Area, scene: &mut Scene) -> Entity {
    if director.mode == WAITING {
        return if is_in_room(scene.guy(), room) { director.begin(Mode::IDLE, scene.now()) } else { director };
    }
    let Some(beat) = current_beat(&director, beats) else { return director.keep(DONE, scene.now()) };
    if let Some(buttons) = beat.steer {
        scene.post_to_guy(Mail::steer(buttons));
    }
    let is_over = match beat.end {
        BeatEnd::AfterTicks(ticks) => scene.age(director.since) >= ticks,
        BeatEnd::OnPress(buttons) => scene.pressed().has(buttons),
        BeatEnd::OnTouch(area) => scene.guy_touches(area),
    };
    if is_over {
        // Beats that wait for places that the player has already passed are skipped, so that their lines don't flash by.
        let next = director.memo[BEAT_MEMO] as usize + 1;
        let is_passed = |beat: &&Beat| matches!(beat.end, BeatEnd::OnTouch(area) if scene.guy_touches(area));
        let skipped = beats[next..].iter().take_while(is_passed).count();
        director.memo[BEAT_MEMO] = (next + skipped) as i32;
        director.since = scene.now();
    }
    director
}

/// Shows the words of the step (beat) that a cutscene's `director` has reached in its script, if it has any. Nothing is
/// shown before the script's first tick has run.
fn draw_speech(director: &Entity, beats: &[Beat], pen: &mut Pen) {
    let has_begun = director.memo[BEAT_MEMO] > 0 || pen.state.age(director.since) > 0;
    if has_begun && let Some(Beat { line: Some(line), .. }) = current_beat(director, beats) {
        pen.say(line, None);
    }
}
