//! Plays a script from the level file: a cutscene or a tutorial. Its only state is which beat it has reached.

mod script;

use std::sync::Arc;

use glam::IVec2;

use crate::rules::{Aid, Area, Entity, Horizon, Kind, Mail, Mode, Part, Pen, Scene};
use script::{Beat, Until};

/// For him to come into its room.
const WAITING: Mode = Mode::new("waiting");
const DONE: Mode = Mode::new("done");
/// In its memo.
const BEAT: usize = 0;

pub fn kind() -> Kind {
    Kind::new("director", &["script"], |place| {
        let beats: Arc<[Beat]> = script::parse(place)?.into();
        let steers = beats.iter().any(|beat| beat.steer.is_some());
        let [for_update, for_draw, for_focus, for_horizon] = [(); 4].map(|()| beats.clone());
        let room = place.terrain.room_around(place.area().standing_cell());
        let is_in_its_room = move |guy: &Entity| room.contains(Area::new(guy.body().centre(), IVec2::ONE));
        let update = move |director: Entity, scene: &mut Scene| match director.mode {
            WAITING if is_in_its_room(scene.guy()) => director.begin(Mode::IDLE, scene.now()),
            WAITING => director,
            _ => update(director, &for_update, scene),
        };
        let is_near = is_in_its_room(&place.guy) || place.terrain.rooms().is_empty();
        let director = Entity { mode: if is_near { Mode::IDLE } else { WAITING }, ..Entity::new(place.area()) };
        let draw = move |director: &Entity, pen: &mut Pen| {
            let has_begun = director.memo[BEAT] > 0 || pen.state.age(director.since) > 0;
            if let Some(line) = beat(director, &for_draw).and_then(|beat| beat.line.as_deref()).filter(|_| has_begun) {
                pen.say(line, None);
            }
        };
        let part = Part::new(director, update, draw)
            .dozes([DONE; 2], Area::default())
            .aid(Aid::Nothing)
            .harmless()
            .meets_only_the_guy()
            .outlasts_death(|director| director.mode == DONE)
            .focus(move |director| beat(director, &for_focus)?.camera)
            .mode_horizon(move |director| match beat(director, &for_horizon).map(|beat| beat.until) {
                Some(Until::Ticks(ticks)) => Horizon::Until(ticks),
                _ => Horizon::Until(0),
            });
        let is_watched = |beat: &Beat| beat.steer.is_some() && !matches!(beat.until, Until::Press(_));
        Ok(if steers {
            part.script().cutscene(move |it| beat(it, &beats).is_some_and(is_watched))
        } else {
            part.bystander()
        })
    })
}

fn beat<'a>(director: &Entity, beats: &'a [Beat]) -> Option<&'a Beat> {
    beats.get(director.memo[BEAT] as usize).filter(|_| director.mode != WAITING)
}

#[inline]
fn update(mut director: Entity, beats: &[Beat], scene: &mut Scene) -> Entity {
    let Some(now) = beat(&director, beats) else { return director.keep(DONE, scene.now()) };
    if let Some(buttons) = now.steer {
        scene.post_to_guy(Mail::steer(buttons));
    }
    let over = match now.until {
        Until::Ticks(ticks) => scene.age(director.since) >= ticks,
        Until::Press(buttons) => scene.pressed().has(buttons),
        Until::Touch(area) => scene.guy_touches(area),
    };
    if over {
        director.memo[BEAT] += 1;
        director.since = scene.now();
        // Places that he is already past are skipped at once, so that their lines don't flash by.
        let is_past = |beat: &&Beat| matches!(beat.until, Until::Touch(area) if scene.guy_touches(area));
        director.memo[BEAT] += beats[director.memo[BEAT] as usize..].iter().take_while(is_past).count() as i32;
    }
    director
}
